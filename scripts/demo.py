from offchain.cli.commands.demo import command as cli

__all__ = ["cli"]

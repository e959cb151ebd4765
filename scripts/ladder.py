from offchain.cli.commands.ladder import command as cli

__all__ = ["cli"]

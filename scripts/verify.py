from offchain.cli.commands.verify import command as cli

__all__ = ["cli"]

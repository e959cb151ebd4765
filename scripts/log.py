from offchain.cli.commands.log import command as cli

__all__ = ["cli"]

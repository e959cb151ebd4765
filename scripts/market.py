from offchain.cli.commands.market import command as cli

__all__ = ["cli"]

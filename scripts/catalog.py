from offchain.cli.commands.catalog import command as cli

__all__ = ["cli"]

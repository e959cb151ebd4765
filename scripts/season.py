from offchain.cli.commands.season import command as cli

__all__ = ["cli"]

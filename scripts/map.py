from offchain.cli.commands.map import command as cli

__all__ = ["cli"]

from offchain.cli.commands.place import command as cli

__all__ = ["cli"]

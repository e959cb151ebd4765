from offchain.cli.commands.name import command as cli

__all__ = ["cli"]

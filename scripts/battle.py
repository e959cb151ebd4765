from offchain.cli.commands.battle import command as cli

__all__ = ["cli"]

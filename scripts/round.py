from offchain.cli.commands.round import command as cli

__all__ = ["cli"]

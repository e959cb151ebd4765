from offchain.cli.commands.cards import command as cli

__all__ = ["cli"]

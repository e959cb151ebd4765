from offchain.cli.commands.reveal import command as cli

__all__ = ["cli"]

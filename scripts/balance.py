from offchain.cli.commands.balance import command as cli

__all__ = ["cli"]

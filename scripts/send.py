from offchain.cli.commands.send import command as cli

__all__ = ["cli"]

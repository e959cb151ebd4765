from offchain.cli.commands.serve import command as cli

__all__ = ["cli"]

from offchain.cli.commands.mint import command as cli

__all__ = ["cli"]

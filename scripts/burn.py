from offchain.cli.commands.burn import command as cli

__all__ = ["cli"]

from offchain.cli.commands.deploy import command as cli

__all__ = ["cli"]

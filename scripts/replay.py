from offchain.cli.commands.replay import command as cli

__all__ = ["cli"]

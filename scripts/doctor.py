from offchain.cli.commands.doctor import command as cli

__all__ = ["cli"]

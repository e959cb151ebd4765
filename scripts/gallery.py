from offchain.cli.commands.gallery import command as cli

__all__ = ["cli"]

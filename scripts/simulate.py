from offchain.cli.commands.simulate import command as cli

__all__ = ["cli"]

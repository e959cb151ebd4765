from offchain.cli.commands.leaderboard import command as cli

__all__ = ["cli"]

"""The base of every failure that a user can cause or mend."""


class GameError(Exception):
    """Its message is one line that names the cause and, where there is one, the way out."""


class InconclusiveError(GameError):
    """The node or the clock got in the way, and the game itself has refused nothing."""


class MissingFeatureError(GameError):
    """The game's contracts do not have what was asked for."""

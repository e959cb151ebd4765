"""What a player can do, as the page names it, and the call that each becomes.

A feature names its module here, which lists its actions in `ACTIONS`.
"""

from typing import TYPE_CHECKING

from offchain.moved import former_names

if not TYPE_CHECKING:
    __getattr__ = former_names(__name__)

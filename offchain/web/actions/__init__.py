"""What a player can do, as the page names it, and the call that each becomes.

A feature names its module here, which lists its actions in `ACTIONS`.
"""

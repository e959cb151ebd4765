"""The game's rules as pure functions over frozen values, each the mirror of a Solidity library.

Only the standard library is used here.
"""

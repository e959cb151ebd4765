"""Following a counter on the Midnight network. Only the decoder loads with the package."""

from offchain.services.midnight.state import StateError, decode_counter

__all__ = ["StateError", "decode_counter"]

"""Turns revert data into a sentence.

The sentence for one of the game's errors is its NatSpec notice, with each argument that is named
in backticks filled in. Arguments whose names end in `At` are shown as times.
"""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from typing import Any

from eth_abi.exceptions import DecodingError

from offchain.chain import abi
from offchain.chain.artifacts import Artifact, all_artifacts
from offchain.chain.rpc import RpcError, is_revert
from offchain.errors import GameError

# OpenZeppelin's errors, which carry no notices.
_LIBRARY_NOTICES = {
    "ERC721NonexistentToken": "Card `tokenId` does not exist: it was burned, or never minted.",
    "ERC721IncorrectOwner": "Card `tokenId` is not yours: its owner is `owner`.",
    "ERC721InsufficientApproval": "`operator` neither owns card `tokenId` nor may move it.",
    "ERC721InvalidReceiver": "`receiver` cannot receive cards.",
    "ERC20InsufficientBalance": "`sender` has too little BrofistCoin.",
    "ERC20InsufficientAllowance": "`spender` has not been allowed to spend that much BrofistCoin.",
    "ERC20InvalidReceiver": "`receiver` cannot receive BrofistCoin.",
    "OwnableUnauthorizedAccount": "`account` is not the curator or host. Use their --account.",
    "Error": "The contract refused: `reason`",
    "Panic": "The contract stopped on an internal check (panic `code`).",
}
_BUILT_IN_ERRORS = [
    {"name": "Error", "inputs": [{"name": "reason", "type": "string"}]},
    {"name": "Panic", "inputs": [{"name": "code", "type": "uint256"}]},
]


class RefusedError(GameError):
    """A contract reverted. `name` and `values` are those of its custom error."""

    def __init__(self, message: str, name: str, values: dict[str, Any]) -> None:
        super().__init__(message)
        self.name = name
        self.values = values


def refusal_in(error: RpcError, target: Artifact | None = None) -> GameError:
    """What a node's error means: a named refusal if it is a revert, otherwise itself."""
    data = error.data.get("data") if isinstance(error.data, dict) else error.data
    # Older Nethermind writes "Reverted 0x...", under a message that does not mention a revert.
    text = data if isinstance(data, str) else ""
    if match := re.fullmatch(r"(?:revert(?:ed)?:? *)?0x((?:[0-9a-f]{2}){4,})", text, re.IGNORECASE):
        return explain(bytes.fromhex(match[1]), target)
    return explain(b"") if is_revert(error) else error


def explain(data: bytes, target: Artifact | None = None) -> RefusedError:
    """The target's wording of an error comes first; it may also come from a contract it called."""
    known = _errors_of([target]) if target else {}
    found = known.get(data[:4]) or _game_errors().get(data[:4])
    if found:
        entry, notice = found
        try:
            values = abi.decode_named(entry["inputs"], data[4:])
        except DecodingError:
            pass
        else:
            return RefusedError(_fill(notice, values), entry["name"], values)
    return RefusedError("The contract refused, and gave no reason that the game knows.", "", {})


@cache
def _game_errors() -> dict[bytes, tuple[abi.Entry, str]]:
    built_in = {abi.topic_of(e)[:4]: (e, _library_notice(e)) for e in _BUILT_IN_ERRORS}
    return built_in | _errors_of(all_artifacts())


def _errors_of(artifacts: Iterable[Artifact]) -> dict[bytes, tuple[abi.Entry, str]]:
    return {
        abi.topic_of(entry)[:4]: (
            entry,
            artifact.notices.get(abi.signature_of(entry)) or _library_notice(entry),
        )
        for artifact in artifacts
        for entry in artifact.entries("error")
    }


def _library_notice(entry: abi.Entry) -> str:
    return _LIBRARY_NOTICES.get(entry["name"], f"The contract refused: {entry['name']}.")


def _fill(notice: str, values: dict[str, Any]) -> str:
    def shown(match: re.Match[str]) -> str:
        name = match[1]
        if name not in values:
            return match[0]
        return format_time(values[name]) if name.endswith("At") else str(values[name])

    return re.sub(r"`(\w+)`", shown, " ".join(notice.split()))


def format_time(timestamp: int) -> str:
    try:
        return f"{datetime.fromtimestamp(timestamp, UTC):%Y-%m-%d %H:%M:%S} UTC"
    except (OverflowError, OSError, ValueError):
        return "a time too far off to show"

"""What the relayer pays for, and how much."""

from dataclasses import astuple, dataclass

from offchain.chain.client import Client

MAX_DATA_BYTES = 2048
MAX_QUEUE = 2000

# What a move is charged, about: its work, and the slots that it fills or may come to fill.
_MOVE_GAS, _MOVE_WORK, _MOVE_SLOTS = 500_000, 390_000, 5
_REQUEST_SLOTS = 132  # The dearest move closes a round, which fills a slot for each player in it.

# A player's own moves.
_SPONSORED = {
    "MysteryBox": {"open"},
    "BurnThree": {"burn"},
    "Cards": {"transferFrom", "safeTransferFrom", "setApprovalForAll"},
    "Ladder": {"deal", "settle", "settleAndDeal"},
    "Territory": {"place", "setNickname", "closeRound", "repeatRound"},
    "SeasonCounter": {"advance"},
    "Market": {"list", "reprice", "cancel", "buy", "offer", "accept"},
    "BrofistCoin": {"transfer"},
}
# Open to anybody at times, such as after a deadline, and to the host always.
_ALSO_THE_HOSTS = {"Territory": {"closeRound", "repeatRound"}, "SeasonCounter": {"advance"}}


@dataclass(frozen=True)
class Budgets:
    """Gas per UTC day. A request is charged its limit, which is about twice what it uses."""

    per_address: int
    per_client: int  # An IP address.
    daily: int


# Both are for a move that is charged `_MOVE_GAS`. Where gas costs money: some 50 moves a player.
FRUGAL = Budgets(per_address=25_000_000, per_client=75_000_000, daily=1_000_000_000)
# A room of 30 behind one address, each moving every five seconds for several hours.
ROOMY = Budgets(per_address=2_000_000_000, per_client=60_000_000_000, daily=120_000_000_000)


def default_budgets(client: Client) -> Budgets:
    """Refilling boxes are the mark of a workshop, on any chain."""
    base = ROOMY if client.chain.is_dev or client.deployment.settings.box_refill else FRUGAL
    move = round(_MOVE_WORK + _MOVE_SLOTS * client.chain.gas.slot, -5)
    return Budgets(*(gas * move // _MOVE_GAS for gas in astuple(base)))


def max_request_gas(client: Client) -> int:
    return round(_REQUEST_SLOTS * client.chain.gas.slot, -5)


def sponsored_calls(client: Client) -> set[tuple[str, bytes]]:
    """Each as a contract's address and a function's selector."""
    is_open = client.deployment.settings.season_source == "open"
    return _calls(client, _SPONSORED if is_open else _SPONSORED | {"SeasonCounter": set()})


def hosts_calls(client: Client) -> set[tuple[str, bytes]]:
    return _calls(client, _ALSO_THE_HOSTS)


def _calls(client: Client, functions: dict[str, set[str]]) -> set[tuple[str, bytes]]:
    return {
        (client.deployment.contracts[name], selector)
        for name, chosen in functions.items()
        for (function, _), (selector, _) in client.contract(name).artifact.functions.items()
        if function in chosen
    }

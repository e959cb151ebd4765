"""Gathering three of a kind from spare accounts, on a development chain."""

from collections import Counter
from collections.abc import Callable
from itertools import count

from offchain.chain.accounts import AccountChoice, dev_key
from offchain.chain.client import Client
from offchain.errors import GameError
from offchain.files import locked
from offchain.rules.burn import BURN_COUNT, is_burnable, triples
from offchain.rules.cards import Card

FIRST_SPARE = 100  # TEST::100 and up, well clear of the accounts that people use.


def require_dev_chain(client: Client) -> None:
    if not client.chain.is_dev:
        raise GameError("Spare accounts exist only on a development chain. Trade for a three.")


def gather_triple(
    client: Client, account: AccountChoice, on_box: Callable[[int], None] = lambda index: None
) -> tuple[Card, ...]:
    """Three cards that the account can burn, opening spares' boxes only once theirs run out."""
    require_dev_chain(client)
    # Two runs at once would count on the same spare cards.
    with locked(client.chain.home / "locks" / f"{client.chain.key}-spares.lock"):
        return _gather(client, account, on_box)


def _gather(
    client: Client, account: AccountChoice, on_box: Callable[[int], None]
) -> tuple[Card, ...]:
    own = client.cards_of(account)
    spare_cards: dict[Card, int] = {}
    for index in count(FIRST_SPARE):
        if found := triples([*own, *spare_cards]):
            break
        spare = dev_key(index)
        client.chain.fund(spare.address)
        if client.next_box_at(spare) == 0:
            on_box(index)
            client.request_box(spare)
        client.reveal(spare)
        spare_cards |= dict.fromkeys(client.cards_of(spare), index)

    held = Counter(card.design for card in own if is_burnable(card))
    design = max((three[0].design for three in found), key=lambda design: held[design])
    offers = [card for card in spare_cards if card.design == design and is_burnable(card)]
    for card in offers[: max(BURN_COUNT - held[design], 0)]:
        client.transfer(dev_key(spare_cards[card]), client.address(account), card.id)
    return triples(card for card in client.cards_of(account) if card.design == design)[0]

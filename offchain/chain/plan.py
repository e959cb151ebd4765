"""The steps that make a game, in order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from offchain.chain.entropy import entropy_contract
from offchain.chain.packing import design_fields
from offchain.chain.settings import Settings
from offchain.rules.designs import Design

_DESIGNS_PER_STEP = 22
SEASON_SOURCES = ("open", "host", "midnight")  # In the contract's order.


@dataclass(frozen=True)
class Step:
    """Creates `contract` or, given a `function`, calls it."""

    name: str
    contract: str
    # From the addresses of the contracts created so far.
    arguments: Callable[[Mapping[str, str]], Sequence[Any]]
    function: str | None = None


@dataclass(frozen=True)
class _AddressOf:
    contract: str


def plan(deployer: str, settings: Settings, designs: Sequence[Design]) -> list[Step]:
    """The deployer becomes curator and host. The seal comes last: nothing mints before it."""
    forwarder, catalog, cards = (_AddressOf(name) for name in ("Forwarder", "Catalog", "Cards"))
    entropy, entropy_arguments = entropy_contract(settings)
    season_source = SEASON_SOURCES.index(settings.season_source)
    coin, seasons = _AddressOf("BrofistCoin"), _AddressOf("SeasonCounter")
    placing = (settings.placing_cooldown, settings.hopeless_attacks, settings.round_length)
    sealed = ("MysteryBox", "BurnThree", "Ladder", "Territory", "Renderer")
    return [
        _create("Forwarder"),
        _create(entropy, *entropy_arguments),
        _create("Catalog", deployer),
        *(
            _call(f"Catalog.add {n}", [design_fields(design) for design in batch])
            for n, batch in enumerate(design_batches(designs), start=1)
        ),
        _create("Cards", forwarder, catalog, _AddressOf(entropy)),
        _create("MysteryBox", forwarder, cards, settings.box_size, settings.box_refill),
        _create("BurnThree", forwarder, cards),
        _create("SeasonCounter", forwarder, deployer, season_source, settings.season_cooldown),
        _create("BrofistCoin", forwarder),
        _create("Ladder", forwarder, cards, coin, settings.deal_cooldown),
        _call("BrofistCoin.seal", _AddressOf("Ladder")),
        _create("Territory", forwarder, cards, seasons, deployer, *placing),
        _create("Market", forwarder, cards, coin),
        _create("Bestiary"),
        _create("Painter", _AddressOf("Bestiary")),
        _create("Framer"),
        _create("Renderer", catalog, _AddressOf("Painter"), _AddressOf("Framer")),
        _call("Cards.seal", *(_AddressOf(name) for name in sealed)),
    ]


def design_batches(designs: Sequence[Design]) -> list[Sequence[Design]]:
    """As many designs as fit well within one transaction."""
    starts = range(0, len(designs), _DESIGNS_PER_STEP)
    return [designs[start : start + _DESIGNS_PER_STEP] for start in starts]


def _create(contract: str, *arguments: Any) -> Step:
    return Step(contract, contract, lambda addresses: _resolved(arguments, addresses))


def _call(name: str, *arguments: Any) -> Step:
    contract, function = name.split()[0].split(".")
    return Step(name, contract, lambda addresses: _resolved(arguments, addresses), function)


def _resolved(arguments: Sequence[Any], addresses: Mapping[str, str]) -> list[Any]:
    return [addresses[a.contract] if isinstance(a, _AddressOf) else a for a in arguments]

"""The catalog of designs."""

from collections.abc import Sequence

from offchain.chain.evm.accounts import AccountChoice
from offchain.chain.evm.contract import Call
from offchain.chain.game.context import Context
from offchain.chain.game.feature import Feature
from offchain.chain.game.packing import design_fields, design_from
from offchain.chain.releases.plan import call, create
from offchain.errors import GameError
from offchain.rules.designs import TOP_LEVEL, Design, level_of
from offchain.rules.designs import number as number_of

_DESIGNS_PER_STEP = 22
_LEVELS = range(1, TOP_LEVEL + 1)


def design_batches(designs: Sequence[Design]) -> list[Sequence[Design]]:
    """As many designs as fit within one transaction under any prices so far."""
    starts = range(0, len(designs), _DESIGNS_PER_STEP)
    return [designs[start : start + _DESIGNS_PER_STEP] for start in starts]


class Catalog:
    def __init__(self, game: Context) -> None:
        self._game = game
        self._designs: dict[int, Design] = {}

    def catalog(self) -> dict[int, Design]:
        """Every design, by number."""
        self._load_designs(_LEVELS)
        return dict(sorted(self._designs.items()))

    def design(self, number: int) -> Design:
        if number not in self._designs and level_of(number) in _LEVELS:
            # A hosted RPC counts requests, where a local node's time goes by the design.
            self._load_designs([level_of(number)] if self._game.chain.is_dev else _LEVELS)
        if number not in self._designs:
            raise GameError(f"The catalog has no design {number}. See `memebeasts catalog`.")
        return self._designs[number]

    def curator(self) -> str:
        """The zero address once the role is given up."""
        return str(self._game.contract("Catalog").read("owner"))

    def add_designs(self, account: AccountChoice, additions: Sequence[Design]) -> dict[int, Design]:
        """Adds designs as the curator, and returns them by their new numbers."""
        game, catalog, added = self._game, self._game.contract("Catalog"), {}

        def adding(batch: Sequence[Design]) -> Call:
            return catalog.call("add", [design_fields(design) for design in batch])

        for most in design_batches(additions):
            for batch in game.chain.gas.batches(game.account(account).address, most, adding):
                receipt = game.send(account, adding(batch))
                for event in catalog.events(receipt.logs, "DesignAdded"):
                    added[event["number"]] = design_from(event["design"])
        return added

    def _load_designs(self, levels: Sequence[int]) -> None:
        catalog = self._game.contract("Catalog")
        found = self._game.chain.multicall.read([catalog.view("designsOf", n) for n in levels])
        for level, structs in zip(levels, found, strict=True):
            for index, struct in enumerate(structs):
                self._designs[number_of(level, index)] = design_from(struct)


FEATURE = Feature(
    "catalog",
    steps=(create("Catalog", "$deployer"), call("Catalog.add", "$item", each="design_batches")),
    values=lambda settings, first: {
        "design_batches": [list(map(design_fields, batch)) for batch in design_batches(first)]
    },
    topic="catalog",
)

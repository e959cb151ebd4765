"""A card: one token of a design."""

from dataclasses import dataclass

from offchain.rules.designs import Design, Sides, gild
from offchain.rules.elements import Element
from offchain.rules.roll import Roll


@dataclass(frozen=True, slots=True)
class Card:
    id: int
    owner: str
    design: int
    title: str
    level: int
    sides: Sides  # As they count in a duel: with the gilding.
    element: Element
    power: int
    gilded: bool = False
    faded: bool = False
    transfers: int = 0

    @classmethod
    def of(cls, id: int, owner: str, roll: Roll, design: Design, transfers: int = 0) -> "Card":
        return cls(
            id=id,
            owner=owner,
            design=roll.design,
            title=design.title,
            level=design.level,
            sides=gild(design.sides) if roll.gilded else design.sides,
            element=roll.element,
            power=roll.power,
            gilded=roll.gilded,
            faded=roll.faded,
            transfers=transfers,
        )

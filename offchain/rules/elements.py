"""The three elements, and the season that a counter selects."""

from typing import Literal

Element = Literal["fire", "water", "grass"]

# In the contracts' order. Each beats the one before it.
ELEMENTS: tuple[Element, ...] = ("fire", "water", "grass")


def beats(element: Element, other: Element) -> bool:
    return ELEMENTS[ELEMENTS.index(element) - 1] == other


def season_of(counter: int) -> Element:
    return ELEMENTS[counter % len(ELEMENTS)]

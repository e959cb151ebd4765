"""What adding a file's designs to a deployed catalog would do, before anything is sent."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from offchain.config.catalog_cells import title_key
from offchain.errors import GameError
from offchain.rules.designs import PER_LEVEL, Design, numbered


@dataclass(frozen=True)
class Addition:
    new: dict[int, Design]  # By the numbers that they would get.
    skipped: list[str]  # Titles that the catalog already has.
    differing: list[str]  # Those of them whose other traits are not the catalog's.


def plan_addition(catalog: Mapping[int, Design], wanted: Sequence[Design]) -> Addition:
    """Refuses unless every new design fits, so that a file is never half added for lack of room."""
    known = {title_key(design.title): design for design in catalog.values()}
    new, skipped, differing = [], [], []
    for design in wanted:
        namesake = known.get(title_key(design.title))
        if namesake is None:
            new.append(design)
            continue
        skipped.append(design.title)
        if replace(design, title=namesake.title) != namesake:
            differing.append(design.title)

    sizes = Counter(design.level for design in catalog.values())
    for level, count in Counter(design.level for design in new).items():
        room = PER_LEVEL - sizes[level]
        if count > room:
            raise GameError(
                f"Level {level} has room for {room} more of its {PER_LEVEL} designs, and the file "
                f"would add {count}. Remove {count - room}, or move them to another level."
            )

    after = numbered([*(catalog[number] for number in sorted(catalog)), *new])
    added = {number: design for number, design in after.items() if number not in catalog}
    return Addition(added, skipped, differing)

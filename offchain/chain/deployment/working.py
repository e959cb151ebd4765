"""The build that `deploy` uses: the contracts at hand, with the plan that the features declare."""

from collections.abc import Sequence

from offchain.chain.game.feature import declared
from offchain.chain.releases import checkout, shipped
from offchain.chain.releases.build import Build
from offchain.chain.releases.plan import PlannedStep, Step, in_order, steps_for
from offchain.config.settings import Settings
from offchain.errors import GameError, MissingFeatureError
from offchain.rules.designs import Design


class NotBuiltError(GameError):
    def __init__(self) -> None:
        super().__init__("The contracts here have changed since they were built. Run `make build`.")


def declared_plan() -> tuple[PlannedStep, ...]:
    return in_order(step for feature in declared() for step in feature.steps)


def working_build() -> Build:
    """A release, if it would deploy just what that does."""
    compiled = checkout.compiled()
    if compiled is None:
        raise NotBuiltError
    build = Build(compiled.artifacts.values(), declared_plan(), compiled.sources)
    try:
        releases = map(shipped.release, reversed(shipped.numbers()))
        return next((release for release in releases if release == build), build)
    except MissingFeatureError:
        raise NotBuiltError from None


def is_working_build(build: Build) -> bool:
    try:
        return build == working_build()
    except NotBuiltError:
        return False


def plan(
    deployer: str, settings: Settings, designs: Sequence[Design], build: Build | None = None
) -> list[Step]:
    """The deployer becomes curator and host."""
    values = settings.model_dump() | {"deployer": deployer}
    for feature in declared():
        values |= feature.values(settings, list(designs))
    return steps_for((build or working_build()).plan, values)

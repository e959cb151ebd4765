"""Opening a box, burning three and transferring a card, each as a new player would."""

from statistics import mean

from bench.gas.figure import Figure, gas_of
from offchain.chain.client import Client
from offchain.chain.evm.accounts import Signer, dev_key
from offchain.config.settings import Settings
from offchain.rules.reveal import level_pool
from tools.staging.stage import entropy_giving, entropy_of, reveal_with, staged_game

_SEEDS = 12
_FIRST_PLAYER = 100  # Well past the accounts that deploy and hold anything.


def measure() -> list[Figure]:
    # With refills, one player can hold cards in several boxes. A first box costs the same.
    with staged_game(Settings(box_refill=1)) as game:
        boxes = [_box(game, _new_player(game, seed), seed) for seed in range(_SEEDS)]
        collector, *donors = (_new_player(game, _SEEDS + n) for n in range(4))
        ids = [_card_of_first_design(game, donor) for donor in donors]
        transfers = [
            gas_of(game.transfer(donor, collector, card_id))
            for donor, card_id in zip(donors, ids, strict=True)
        ]
        burn_of_traded = _burn(game, collector, ids)

        own = _new_player(game, _SEEDS + 4)
        burn_of_boxed = _burn(game, own, [_card_of_first_design(game, own) for _ in range(3)])
    return [
        Figure(f"box of 7, mean of {_SEEDS}", round(mean(boxes)), 145_000),
        Figure(f"box of 7, dearest of {_SEEDS}", max(boxes), 145_000),
        Figure("burn three, traded from three boxes", burn_of_traded, 200_000),
        Figure("burn three, still in three boxes", burn_of_boxed, 200_000),
        Figure("first transfer, to a new holder", transfers[0], 85_000),
    ]


def _new_player(game: Client, number: int) -> Signer:
    player = dev_key(_FIRST_PLAYER + number)
    game.chain.fund(player.address)
    return player


def _box(game: Client, player: Signer, seed: int) -> int:
    opened = game.send(player, game.contract("MysteryBox").call("open"))
    return gas_of(opened, reveal_with(game, game.requests_in(opened)[0], entropy_of(seed)))


def _card_of_first_design(game: Client, player: Signer) -> int:
    request = game.request_box(player)
    pool = level_pool(game.catalog(), 1)
    entropy = entropy_giving(game, request, pool, lambda roll: roll.design == pool.designs[0])
    reveal_with(game, request, entropy)
    return request.ids[0]


def _burn(game: Client, player: Signer, ids: list[int]) -> int:
    burned = game.send(player, game.contract("BurnThree").call("burn", ids))
    return gas_of(burned, reveal_with(game, game.requests_in(burned)[0], entropy_of(0)))

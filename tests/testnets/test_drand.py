"""A game on drand under Amsterdam, with a beacon that keeps real time."""

import json
import time

from tests.support.beacon import drand_settings, serving_beacon
from tests.support.rehearsal import CATALOG
from tools.rehearsal.hardhat import SEPOLIA


def test_game_on_drand_deploys_mints_and_burns(launch):
    testnet = launch(SEPOLIA, block_ms=250, drop_every=41)
    testnet.proxy.lagging_share = 0.3
    testnet.keyfile("host", 10**19)
    settings, catalog = testnet.folder / "drand.json", testnet.folder / "catalog.csv"
    settings.write_text(json.dumps(drand_settings(drand_margin=12)))
    catalog.write_text(CATALOG)

    def run(*words):
        return testnet.json(*words, "--account", "host")

    with serving_beacon(time.time):
        assert (
            "DrandEntropy"
            in run("deploy", "--settings", settings, "--catalog", catalog)["contracts"]
        )
        ids = [card["id"] for card in run("mint")["cards"]]
        assert [card["title"] for card in run("burn", *ids[:3])["cards"]] == ["Chick"]

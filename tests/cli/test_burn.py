import pytest

from offchain.rules.designs import Design

ONE_A_LEVEL = [Design(f"[bold]Level {n}", n, (n, 1, 1, 1)) for n in (1, 2)]


@pytest.fixture
def alike(new_game, host):
    """A game in which every card of a box is of one design, and the ids of such a box."""
    client = new_game(designs=ONE_A_LEVEL)
    return client, [card.id for card in client.open_box(host)]


def test_burn_asks_and_then_mints_the_next_level(run, alike, host):
    client, ids = alike
    assert "[bold]Level 2" in run.text("burn", *ids[:3], input="y\n")
    assert sorted(card.level for card in client.cards_of(host)) == [1, 1, 1, 1, 2]


@pytest.mark.parametrize(("answer", "cause"), [("n\n", "Cancelled"), ("", "pass --yes")])
def test_burn_without_consent_keeps_the_cards(run, alike, host, answer, cause):
    client, ids = alike
    assert cause in run.error("burn", *ids[:3], input=answer)
    assert len(client.cards_of(host)) == 7


def test_burn_without_ids_lists_the_triples(run, alike):
    assert [len(triple) for triple in run.json("burn")["triples"]] == [3, 3]


def test_burn_interrupted_after_its_request_is_finished_by_the_same_command(run, alike, host):
    client, ids = alike
    request = client.request_burn(host, ids[:3])
    assert [card["id"] for card in run.json("burn", *ids[:3], "--yes")["cards"]] == request.ids


def test_bad_ids_are_named_and_cost_nothing(run, alike, host, alice):
    client, ids = alike
    theirs = client.open_box(alice)[0].id
    better = client.burn_three(host, ids[4:]).id
    nonce = client.chain.nonce(host.address)
    causes = {
        (ids[0], ids[1], theirs): f"Card {theirs} is not yours",
        (ids[0], ids[1], ids[0]): f"Card {ids[0]} is named twice",
        (ids[0], ids[1], better): "mix 101 and 201",
        (ids[0], ids[1], ids[6]): f"Card {ids[6]} does not exist",
        (ids[0], ids[1]): "exactly three",
    }
    for bad, cause in causes.items():
        assert cause in run.error("burn", *bad, "--yes")
    assert client.chain.nonce(host.address) == nonce

import gzip
import json
import time

import pytest

from offchain.chain.evm.rpc import UnreachableError
from offchain.chain.game import drand
from offchain.chain.game.drand import URLS_VARIABLE, NoSignatureError, Relays, relay_urls, words_of
from offchain.errors import GameError
from tests.support.beacon import Relay, answering, hanging, serving, serving_beacon
from tools.staging.beacon_key import beacon_of, sign

HASH = beacon_of().chain_hash
SEVENTH = words_of(sign(7))


def relays_at(*urls, verifies=lambda number, signature: signature == words_of(sign(number))):
    return Relays(urls, HASH, verifies)


def reply_with(signature):
    return json.dumps({"round": 7, "signature": signature}).encode()


def dripping(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\nX-Slow: ")
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b"z")


def endless(status):
    def fault(handler):
        handler.wfile.write(b"HTTP/1.0 %d X\r\nLocation: /elsewhere\r\n\r\n" % status)
        while not handler.server.closing.wait(0.001):
            handler.wfile.write(b" " * 8192)

    return fault


def eventually(ask):
    for _ in range(1000):
        if found := ask():
            return found
        time.sleep(0.01)
    pytest.fail("it never came")


FAULTS = {
    "silent": (hanging, "gave no answer"),
    "dripping": (dripping, "gave no answer"),
    "hanging up": (lambda handler: None, "cannot be reached"),
    "failing": (answering(status=503), "answered HTTP 503"),
    "behind": (answering(status=425), "does not have it"),
    "redirecting": (endless(302), "answered HTTP 302"),
    "endless": (endless(200), "sent more than 4,096 bytes"),
    "compressed": (
        answering(gzip.compress(b" " * 10**6), **{"Content-Encoding": "gzip"}),
        "gave no BN254 signature",
    ),
    "page": (answering(b"<html>\x1b[2J"), "gave no BN254 signature"),
    "nested": (answering(b"[" * 4000), "gave no BN254 signature"),
    "list": (answering(b"[]"), "gave no BN254 signature"),
    "number": (answering(reply_with(7)), "gave no BN254 signature"),
    "other curve": (answering(reply_with("ab" * 48)), "gave no BN254 signature"),
    "other round": (answering(reply_with(sign(8))), "gave a signature that does not verify"),
}


@pytest.mark.parametrize(("fault", "cause"), FAULTS.values(), ids=FAULTS)
def test_bad_relay_is_named_and_the_next_one_is_asked(monkeypatch, fault, cause):
    with serving(Relay(fault=fault), Relay()) as (bad, good):
        if cause == "gave no answer":
            monkeypatch.setattr(drand, "RELAY_TIMEOUT", 0.5)
        with pytest.raises(NoSignatureError, match=f"round 7: {bad.url} {cause}"):
            relays_at(bad.url).fetch(7)
        assert relays_at(bad.url, good.url).fetch(7) == SEVENTH


def test_relay_that_answered_is_asked_first_next_time():
    with serving(Relay(fault=answering(status=500)), Relay()) as (bad, good):
        relays = relays_at(bad.url, good.url)
        relays.fetch(7), relays.fetch(8)
    assert (len(bad.asked), len(good.asked)) == (1, 2)


@pytest.mark.parametrize("ending", ["", "/", f"/{HASH}", f"/{HASH}/"])
def test_url_works_with_or_without_the_chain_hash(ending):
    with serving_beacon() as relay:
        assert relays_at(f"{relay.url}{ending}?key=k").fetch(7) == SEVENTH
    assert relay.asked == [f"/{HASH}/public/7?key=k"]


def test_failure_shows_no_token():
    with serving_beacon() as relay, pytest.raises(NoSignatureError) as caught:
        relays_at(relay.url.replace("//", "//me:secret@") + "/secret?key=secret").fetch(7)
    assert "secret" not in str(caught.value)


def test_at_hand_returns_while_a_relay_hangs_and_has_the_signature_later():
    def held_up(handler):
        hanging(handler)
        handler.publish()

    with serving(Relay(fault=held_up)) as [relay]:
        relays = relays_at(relay.url)
        assert relays.at_hand([7, 7]) == relays.at_hand([7]) == {}
        relay.closing.set()
        assert eventually(lambda: relays.at_hand([7])) == {7: SEVENTH}
    assert len(relay.asked) == 1


def test_at_hand_pauses_before_asking_again_and_missing_rounds_block_no_other(monkeypatch):
    monkeypatch.setattr(drand, "RETRY_PAUSE", 3600)
    with serving(Relay(signer=lambda _: sign(7))) as [relay]:
        relays = relays_at(relay.url)
        assert eventually(lambda: relays.at_hand(range(1, 8))) == {7: SEVENTH}
        eventually(lambda: relays.at_hand(range(1, 8)) and len(relay.asked) >= 7)
        relays.at_hand(range(1, 8))
    assert len(relay.asked) == 7


def test_fault_of_the_node_is_not_blamed_on_a_relay():
    def node_is_down(number, signature):
        raise UnreachableError("The RPC cannot be reached.")

    with serving_beacon() as relay:
        relays = relays_at(relay.url, verifies=node_is_down)
        with pytest.raises(UnreachableError):
            eventually(lambda: relays.at_hand([7]))


def test_variable_lists_relays_between_commas_or_spaces(monkeypatch):
    urls = [f"http://127.0.0.1/{name}" for name in "abc"]
    monkeypatch.setenv(URLS_VARIABLE, " {}, {}\n{},".format(*urls))
    assert relay_urls() == urls


@pytest.mark.parametrize("entry", ["127.0.0.1", "ftp://127.0.0.1", "http://", "http://[::1", "x:y"])
def test_variable_with_a_bad_entry_is_refused_by_its_place(monkeypatch, entry):
    monkeypatch.setenv(URLS_VARIABLE, f"http://127.0.0.1,{entry}")
    with pytest.raises(GameError, match=f"Entry 2 of {URLS_VARIABLE}"):
        relay_urls()


def test_variable_with_too_many_relays_is_refused(monkeypatch):
    monkeypatch.setenv(URLS_VARIABLE, "http://127.0.0.1," * 9)
    with pytest.raises(GameError, match="Keep 8 at most"):
        relay_urls()

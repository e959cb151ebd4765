import gzip
import time

import pytest

from offchain.errors import GameError
from offchain.services.midnight.indexer import (
    MAX_REPLY_BYTES,
    IndexerError,
    MidnightIndexer,
    Reading,
)
from tests.support.midnight import ADDRESS, TOKEN, LoopbackIndexer, hanging, hanging_up, replying


@pytest.fixture
def midnight():
    with LoopbackIndexer() as indexer:
        yield indexer


def dripping(handler):
    handler.send_response(200)
    handler.end_headers()
    for _ in range(200):
        handler.wfile.write(b" ")
        time.sleep(0.02)


def test_latest_and_past_readings_carry_their_evidence(midnight):
    first, second = midnight.publish(4), midnight.publish(9)
    indexer = MidnightIndexer(f"http://127.0.0.1:{midnight.port}", f"0x{ADDRESS.upper()}")
    assert indexer.latest() == Reading(9, second)
    assert indexer.after(first.transaction_hash) == Reading(4, first)
    assert indexer.after(bytes(32)) is None


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (hanging_up, "cannot be reached"),
        (replying(b"<html>", 502), "HTTP 502"),
        (replying(b"", 307, Location="/elsewhere"), "HTTP 307"),
        (replying(b"<html>"), "not JSON"),
        (replying(b"\xff\xfe"), "not JSON"),
        (replying(b"[" * 500_000), "nested too deeply"),
        (replying(bytes(MAX_REPLY_BYTES + 1)), "over the limit"),
        (replying(gzip.compress(bytes(2 * MAX_REPLY_BYTES)), Content_Encoding="gzip"), "over the"),
        (replying({"errors": [{"message": f"bad\nkey {TOKEN}"}]}), "GraphQL error: bad key ***"),
        (replying({"errors": "busy"}, 429), "GraphQL error: busy"),
        (replying(None), "no valid data"),
        (replying({"data": None}), "no valid data"),
        (replying({"data": {"contractAction": None}}), "knows no contract"),
        (replying({"data": {"contractAction": {"state": "xyz"}}}), "contractAction.state"),
    ],
)
def test_latest_from_a_faulty_indexer_names_the_cause_and_hides_the_token(midnight, fault, cause):
    midnight.faults.append(fault)
    with pytest.raises(IndexerError) as caught:
        MidnightIndexer(midnight.url, ADDRESS).latest()
    assert cause in str(caught.value)
    assert TOKEN not in str(caught.value)


@pytest.mark.parametrize("fault", [hanging, dripping])
def test_latest_from_a_slow_indexer_times_out(midnight, fault):
    midnight.faults.append(fault)
    with pytest.raises(IndexerError, match=r"no answer in 0\.1 s"):
        MidnightIndexer(midnight.url, ADDRESS, timeout=0.1).latest()


def test_error_that_echoes_the_url_hides_every_place_for_a_token(midnight):
    url = f"http://alpha:bravo@127.0.0.1:{midnight.port}/charlie/graphql?key=del%2Fta==&foxtrot"
    midnight.faults.append(replying({"errors": [{"message": f"{url} del/ta=="}]}))
    with pytest.raises(IndexerError, match="GraphQL error") as caught:
        MidnightIndexer(url, ADDRESS).latest()
    assert not [s for s in ("alpha", "bravo", "charlie", "del", "fox") if s in str(caught.value)]


@pytest.mark.parametrize("url", ["", TOKEN, "ws://127.0.0.1", "http://[", "http://127.0.0.1:x"])
def test_indexer_with_a_bad_url_is_refused_without_repeating_it(url):
    with pytest.raises(GameError, match="must be an HTTP URL") as caught:
        MidnightIndexer(url, ADDRESS)
    assert TOKEN not in str(caught.value)

from tests.support.chain import refused


def test_a_scan_past_its_limit_is_refused(market):
    assert market.contract.read("scan", 1, 500) == [[], []]
    with refused("ScanTooLong", count=501):
        market.contract.read("scan", 1, 501)

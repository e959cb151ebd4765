import pytest

from offchain.chain.evm.rpc import Rpc, RpcError

RACE = {"error": {"code": -32602, "message": "BlockOutOfRangeError: block height is 8"}}


class Scripted(Rpc):
    def __init__(self, *replies):
        super().__init__("http://127.0.0.1")
        self.replies = iter(replies)

    def _post(self, request):
        return next(self.replies)


def test_read_of_the_latest_block_that_races_with_mining_is_asked_again():
    assert Scripted(RACE, {"result": "0x1"})("eth_call", {}, "latest") == "0x1"


def test_read_of_a_numbered_block_that_is_gone_is_not():
    with pytest.raises(RpcError, match="BlockOutOfRange"):
        Scripted(RACE, {"result": "0x1"})("eth_call", {}, "0x7")

"""A relayer whose steps a test takes by hand."""

from dataclasses import replace

from eth_account import Account

from offchain.services.relay.queue import Queue
from offchain.services.relay.relayer import Relayer
from offchain.services.relay.sender import Sender


def guest(number):
    """A key with no ether, which is not one of the well-known ones."""
    return Account.from_key((10**30 + number).to_bytes(32))


class Relay:
    def __init__(self, game, folder, budgets=None, patience=None, key=None):
        self.game, self.key = game, key or guest(-1)
        if key is None:
            game.chain.fund(self.key.address)
        self.queue = Queue(folder / "relay.db")
        self.sender = Sender(game, self.key, self.queue, patience)
        self.relayer = Relayer(game, self.sender, budgets)

    def signed(self, player, call=None, **changes):
        call = call or self.game.contract("MysteryBox").call("open")
        request = self.sender.forwarding.prepare(player.address, call)
        return self.sender.forwarding.sign(player, replace(request, **changes))

    def submit(self, player, call=None, origin="room"):
        return self.relayer.submit(self.signed(player, call), origin)

    def drain(self):
        for _ in self.game.chain.poll("the queue to empty"):
            self.sender.step()
            if not self.queue.unfinished():
                return

    def state(self, job):
        return self.queue.job(job.id).state

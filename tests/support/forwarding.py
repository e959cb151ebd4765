from offchain.chain.game.forwarding import Forwarding


def forward(game, signer, call):
    """Makes the call as `signer`, through the forwarder, at the host's cost."""
    forwarding = Forwarding(game)
    request = forwarding.sign(signer, forwarding.prepare(signer.address, call))
    receipt = game.send(None, forwarding.batch([request], game.address()))
    # A batch is mined even if the call inside it fails.
    assert [execution.succeeded for execution in forwarding.executions(receipt.logs)] == [True]
    return receipt

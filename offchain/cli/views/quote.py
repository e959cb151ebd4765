"""A deployment's plan and its cost."""

from typing import Any

from rich.console import RenderableType

from offchain.chain.deployment.preflight import Quote
from offchain.chain.evm.chain import Chain
from offchain.chain.evm.gas import format_ether
from offchain.cli.views.cards import plain_table
from offchain.text import plural


def quote_view(quote: Quote, chain: Chain) -> list[RenderableType]:
    deployment = quote.deployment
    table = plain_table("Step", "Gas", "ETH", right=("Gas", "ETH"))
    for charge in quote.charges:
        table.add_row(charge.step.name, f"{charge.gas:,}", _aligned(quote.cost_of(charge)))
    table.add_row("Total", f"{quote.gas:,}", _aligned(quote.cost), style="bold")

    unused = set() if deployment.settings.entropy == "drand" else {"beacon", "drand_margin"}
    settings = deployment.settings.model_dump(exclude=unused)
    done = len(deployment.plan()) - len(quote.charges)
    l1_fee = f", with {format_ether(quote.l1_fee)} ETH of L1 data fees" if quote.l1_fee else ""
    return [
        table,
        "",
        *([f"Resuming after {plural(done, 'step')}."] if done else []),
        f"Network:  {chain.name}",
        f"Deployer: {deployment.deployer}, who becomes curator and host",
        f"Settings: {', '.join(f'{name} {value}' for name, value in settings.items())}",
        f"Code:     {deployment.build}",
        f"Catalog:  {plural(len(deployment.designs), 'design')}",
        f"Cost:     about {format_ether(quote.cost)} ETH at {quote.price / 1e9:.4g} gwei{l1_fee}",
        f"Balance:  {format_ether(quote.balance)} ETH, of {format_ether(quote.needed)} ETH needed",
    ]


def quote_json(quote: Quote) -> dict[str, Any]:
    """Amounts in wei are text, since many JSON readers round large numbers."""
    return {
        "steps": [{"name": charge.step.name, "gas": charge.gas} for charge in quote.charges],
        "gas": quote.gas,
        "cost_wei": str(quote.cost),
        "l1_fee_wei": str(quote.l1_fee),
        "needed_wei": str(quote.needed),
        "balance_wei": str(quote.balance),
    }


def _aligned(wei: int) -> str:
    return f"{wei / 1e18:.8f}"

from pathlib import Path
from typing import TYPE_CHECKING

import click

from offchain.cli.frame import Document, on_chain
from offchain.cli.session import Session
from offchain.cli.views.cards import plain_table

if TYPE_CHECKING:
    from offchain.chain.plan import Step
    from offchain.chain.settings import Settings


@click.command("deploy")
@click.option(
    "--preset",
    type=click.Choice(["local", "workshop", "public"]),
    help="The settings to start from.  [default: local on a development chain, else public]",
)
@click.option(
    "--settings",
    "settings_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="YAML, TOML or JSON that overrides single settings.",
)
@click.option(
    "--catalog",
    "catalog_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A CSV catalog to use in place of the default one.",
)
@click.option("--fresh", is_flag=True, help="Deploy a new game even if there is one.")
@on_chain
def command(
    session: Session,
    preset: str | None,
    settings_file: Path | None,
    catalog_file: Path | None,
    fresh: bool,
) -> Document:
    """Deploy the game, or finish an interrupted deployment."""
    from offchain.chain.catalog_file import read_catalog
    from offchain.chain.deploy import deploy, recorded_on
    from offchain.chain.record import record_path

    designs = read_catalog(catalog_file) if catalog_file else None
    settings = _chosen_settings(session, preset, settings_file)
    chain = session.chain
    before = None if fresh else recorded_on(chain)
    already_there = before is not None and before.complete

    def announce(step: "Step", number: int, total: int) -> None:
        if not session.json:
            session.stderr.print(f"[{number}/{total}] {step.name}", style="dim")

    deployment = deploy(
        chain, session.account, settings=settings, designs=designs, fresh=fresh, on_step=announce
    )

    table = plain_table("Contract", "Address")
    for name, address in deployment.contracts.items():
        table.add_row(name, address)
    outcome = "Already deployed, so nothing changed" if already_there else "Deployed"
    session.show(table, f"{outcome}. Chain {chain.chain_id}; record in {record_path(chain)}")
    changed = deployment.changed_contracts()
    if changed:
        session.note(
            f"These contracts have changed since this deployment: {', '.join(changed)}. "
            "Use --fresh to deploy the new code as a new game."
        )
    return {
        "chain_id": deployment.chain_id,
        "contracts": deployment.contracts,
        "settings": deployment.settings.model_dump(),
        "record": str(record_path(chain)),
        "already_deployed": already_there,
        "changed_contracts": changed,
    }


def _chosen_settings(session: Session, preset: str | None, file: Path | None) -> "Settings | None":
    from offchain.chain.settings import PRESETS, default_preset, read_settings

    if preset is None and file is None:
        return None
    base = PRESETS[preset or default_preset(on_dev_chain=session.chain.is_dev)]
    return read_settings(file, base) if file else base

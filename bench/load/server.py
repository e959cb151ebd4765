"""`memebeasts serve` as a process of its own, and the figures that both parts report."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

_PROGRAM = str(Path(sys.executable).parent / "memebeasts")


def deploy(folder: Path, **settings: object) -> None:
    """A game on the lasting local chain, for `server` to find."""
    file = folder / "settings.json"
    file.write_text(json.dumps(settings))
    command = [_PROGRAM, "deploy", "--settings", str(file)]
    done = subprocess.run(command, check=False, capture_output=True, text=True)
    if done.returncode:
        raise click.ClickException(done.stderr)


@contextmanager
def server(*options: str) -> Iterator[str]:
    """Yields its address."""
    command = [_PROGRAM, "serve", "--json", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.terminate()


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def report(name: str, value: float, unit: str = "", at_most: float | None = None) -> list[str]:
    """Prints a figure, and returns its name if it is over its target."""
    target = "" if at_most is None else f"  (at most {at_most:g})"
    shown = f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    click.echo(f"{name:62} {shown:>10} {unit}{target}")
    return [name] if at_most is not None and value > at_most else []

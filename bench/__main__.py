"""`python -m bench [NAME...]`, or `python -m bench NAME [OPTION...]` for one with its options."""

import click

from bench import modules_with
from offchain.errors import GameError


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--list", "only_list", is_flag=True, help="Name the benchmarks and run none.")
@click.argument("words", nargs=-1, metavar="[NAME...] | NAME [OPTION...]")
def main(only_list: bool, words: tuple[str, ...]) -> None:
    """Run the named benchmarks, or all that run by default."""
    benchmarks = modules_with("main", "bench")
    if only_list:
        for name, module in benchmarks.items():
            click.echo(f"{name:12} {module.main.get_short_help_str(80)}")
        return
    if words and words[0] not in benchmarks:
        raise click.ClickException(
            f"There is no benchmark {words[0]!r}. Choose from {', '.join(benchmarks)}."
        )

    defaults = [name for name, module in benchmarks.items() if getattr(module, "BY_DEFAULT", True)]
    only_names = all(word in benchmarks for word in words)
    names, options = (words or defaults, ()) if only_names else (words[:1], words[1:])
    for name in names:
        try:
            benchmarks[name].main(options, f"python -m bench {name}", standalone_mode=False)
        except GameError as error:
            raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main(prog_name="python -m bench")

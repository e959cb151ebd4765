from dataclasses import replace

import pytest

from offchain.chain.deployment.record import record_path
from offchain.config.catalog_file import default_catalog, read_catalog
from offchain.rules.designs import Design
from tests.support.commands import Commands

offline = Commands()


@pytest.fixture
def csv_file(tmp_path):
    def save(*rows):
        path = tmp_path / "designs.csv"
        path.write_text("\n".join(("title,level,top,right,bottom,left", *rows)), encoding="utf-8")
        return path

    return save


def test_list_gives_the_deployed_designs_with_their_numbers(run):
    listed = run.json("catalog")
    assert listed == run.json("catalog", "list") == offline.json("catalog", "--default")
    assert [d["title"] for d in listed["designs"]] == [d.title for d in default_catalog()]
    assert [listed["designs"][n]["design"] for n in (0, 11, -1)] == [101, 201, 1011]


@pytest.mark.parametrize("subcommand", ["list", "odds", "export"])
def test_reading_with_no_deployment_offers_the_default(game, run, subcommand):
    record_path(game.chain).unlink()
    line = run.error("catalog", subcommand)
    assert "memebeasts deploy" in line
    assert "--default" in line
    assert len(run.json("catalog", subcommand, "--default", "--level", 3)["designs"]) == 11


def test_odds_are_shares_of_the_weight_of_a_level(new_game, run):
    common = Design("Common", 1, (1, 1, 1, 1), weight=3)
    rare = replace(common, title="Rare", weight=1)
    new_game([common, rare, replace(common, title="Alone", level=2)])
    assert [d["chance"] for d in run.json("catalog", "odds")["designs"]] == [0.75, 0.25, 1]
    assert "25.00%" in run.text("catalog", "odds")


def test_export_reads_back_as_the_catalog_and_adds_nothing(run, tmp_path):
    path = tmp_path / "out.csv"
    run.text("catalog", "export", path)
    assert read_catalog(path) == default_catalog()
    assert run.text("catalog", "export") == path.read_text()
    result = run.json("catalog", "add", path)
    assert (result["added"], len(result["skipped"]), result["differing"]) == ([], 110, [])


def test_export_over_a_file_asks_first(csv_file):
    path = csv_file("Mine,1,1,1,1,1")
    assert "Cancelled" in offline.error("catalog", "export", path, "--default", input="n\n")
    assert "Mine" in path.read_text()
    offline.text("catalog", "export", path, "--default", input="y\n")
    assert len(read_catalog(path)) == 110


def test_export_to_a_folder_is_refused(tmp_path):
    assert "not an ordinary file" in offline.error("catalog", "export", tmp_path, "--default")


def test_check_gives_the_designs_in_the_order_of_the_file(csv_file):
    designs = offline.json("catalog", "check", csv_file("Z,9,A,2,3,4", "Y,1,1,1,1,1"))["designs"]
    assert [(d["title"], d["level"], d["sides"], d["weight"]) for d in designs] == [
        ("Z", 9, [10, 2, 3, 4], 1),
        ("Y", 1, [1, 1, 1, 1], 1),
    ]


def test_check_of_a_bad_or_missing_file_names_the_cause(csv_file, tmp_path):
    assert "row 2: top is '12'" in offline.error("catalog", "check", csv_file("X,1,12,1,1,1"))
    assert "No such file" in offline.error("catalog", "check", tmp_path / "absent.csv")


def test_add_shows_the_new_designs_and_skips_known_titles(game, run, csv_file):
    path = csv_file("LURKER,1,6,6,6,6", "Inbox Zero,3,5,2,6,3")
    result = run("catalog", "add", path, input="y\n")
    assert result.exit_code == 0
    assert "312   Inbox Zero" in result.stdout
    assert '"LURKER" differs' in result.stderr
    catalog = game.catalog()
    assert (len(catalog), catalog[312]) == (111, read_catalog(path)[1])


@pytest.mark.parametrize(
    ("rows", "options", "answer", "cause"),
    [
        (1, (), "n\n", "Cancelled"),
        (1, (), "", "--yes"),
        (1, ("--account", "TEST::1"), "", "Only the curator"),
        (22, ("--yes",), "", "Level 2 has room for 21"),
    ],
)
def test_add_that_is_refused_sends_nothing(game, run, csv_file, rows, options, answer, cause):
    path = csv_file("Fits,1,1,1,1,1", *(f"New {n},2,1,1,1,1" for n in range(rows)))
    block = game.chain.block_number()
    assert cause in run.error("catalog", "add", path, *options, input=answer)
    assert game.chain.block_number() == block


def test_add_can_fill_a_level_exactly(run, csv_file):
    path = csv_file(*(f"New {n},2,1,1,1,1" for n in range(21)))
    added = run.json("catalog", "add", path, "--yes")["added"]
    assert [design["design"] for design in added] == list(range(212, 233))


def test_add_after_the_curator_renounced_says_so(game, run, host, csv_file):
    game.send(host, game.contract("Catalog").call("renounceOwnership"))
    assert "given the role up" in run.error("catalog", "add", csv_file("X,1,1,1,1,1"), "--yes")


def test_titles_are_text_wherever_they_are_shown(game, run, host, csv_file):
    markup = "[/b][red]x :smile:"
    path = csv_file(f"{markup},1,1,1,1,1")
    assert markup in offline.text("catalog", "check", path)
    assert markup in run.text("catalog", "add", path, "--yes")
    game.add_designs(host, [Design("a\x9b2J\u202eb", 1, (1, 1, 1, 1))])
    for subcommand in ("list", "odds", "export"):
        shown = run.text("catalog", subcommand, "--level", 1)
        assert markup in shown
        assert not {"\x9b", "\u202e"} & set(shown)

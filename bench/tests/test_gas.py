import pytest
from click.testing import CliRunner

from bench.__main__ import main
from bench.gas import SNAPSHOTS, features, measure_feature, read_snapshot, values_of


@pytest.fixture(scope="module", params=features())
def measured(request):
    return request.param, measure_feature(request.param)


def test_figures_equal_their_snapshot(measured):
    feature, figures = measured
    way_out = f"If the change is meant, run `python -m bench gas --update {feature}`."
    assert values_of(figures) == read_snapshot(feature), way_out


def test_figures_meet_their_targets(measured):
    _, figures = measured
    assert figures
    assert [figure for figure in figures if not figure.on_target] == []


def test_every_snapshot_belongs_to_a_feature():
    assert sorted(path.stem for path in SNAPSHOTS.glob("*.json")) == features()


def test_a_named_benchmark_gets_the_words_after_it():
    result = CliRunner().invoke(main, ["gas", "sizes"])
    assert result.exit_code == 0
    assert "24,576" in result.output
    assert "box of 7" not in result.output


@pytest.mark.parametrize("words", [["nonsense"], ["gas", "nonsense"]])
def test_an_unknown_name_is_refused_in_one_line(words):
    result = CliRunner().invoke(main, words)
    assert result.exit_code == 1
    [line] = result.output.splitlines()
    assert "'nonsense'" in line

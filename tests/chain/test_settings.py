import pytest

from offchain.chain.settings import PRESETS, read_settings
from offchain.errors import GameError


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.yaml", b"box_size: 5\r\nBox-Refill: 2 minutes\r\n"),
        ("s.toml", b'\xef\xbb\xbfbox_size = 5\nbox_refill = "2m"\n'),
        ("s.json", '{"box_size": 5, "box_refill": 120}'.encode("utf-16")),
    ],
)
def test_file_overrides_single_values_of_a_preset(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    settings = read_settings(tmp_path / name, PRESETS["public"])
    assert (settings.box_size, settings.box_refill, settings.deal_cooldown) == (5, 120, 60)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("box_size: 8", "box_size: Input should be less than or equal to 7"),
        ("boxes: 1", "no setting 'boxes'"),
        ("box_refill: soon", "box_refill"),
        ("box_refill: yes", "number of seconds"),
        ("- 1", "settings by name"),
        ("a: [", "cannot be read"),
        ("#" * 70_000, "limit of 64 KiB"),
    ],
    ids=lambda value: value[:16],
)
def test_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "s.yaml").write_text(content)
    with pytest.raises(GameError, match=cause):
        read_settings(tmp_path / "s.yaml", PRESETS["local"])

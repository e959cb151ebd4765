def test_season_starts_at_fire(run):
    assert run.json("season") == {"counter": 0, "element": "fire"}


def test_advance_cycles_through_water_and_grass_to_fire(run):
    seasons = [run.json("season", "advance")["element"] for _ in range(3)]
    assert seasons == ["water", "grass", "fire"]
    assert "fire (counter 3)" in run.text("season")


def test_advance_by_a_player_on_a_host_counter_names_the_host(run, new_game):
    new_game(season_source="host")
    assert "Only the host" in run.error("season", "advance", "--account", "TEST::1")
    assert run.json("season", "--account", "TEST::0", "advance")["counter"] == 1


def test_advance_within_the_cooldown_says_when(run, new_game):
    new_game(season_cooldown=600)
    run.json("season", "advance")
    assert run.error("season", "advance").endswith("UTC.")

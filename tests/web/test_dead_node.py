import json
import os
import signal

from tests.support.commands import start


def test_serve_stops_with_one_line_when_its_own_node_is_killed(tmp_path):
    server = start("memebeasts", "serve", "--port", 0, "--json", home=tmp_path)
    try:
        assert server.stdout.readline()
        os.kill(json.loads((tmp_path / "chain" / "node.json").read_text())["pid"], signal.SIGKILL)
        _, errors = server.communicate(timeout=60)
    finally:
        server.terminate()
    assert server.returncode == 1
    assert "Run `serve` again" in errors.splitlines()[-1]
    assert "Traceback" not in errors

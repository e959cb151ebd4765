"""Running commands as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from offchain.cli.main import main
from tools import ROOT

BIN = Path(sys.executable).parent


class Commands:
    """Runs `memebeasts` in this process, adding the same options to each command."""

    def __init__(self, *options):
        self.options = options

    def __call__(self, *arguments, input=None):
        """The click result, whether the command worked or not."""
        words = [str(word) for word in (*arguments, *self.options)]
        runner = CliRunner(mix_stderr=False, env={"COLUMNS": "100"})
        return runner.invoke(main, words, input=input, catch_exceptions=False)

    def text(self, *arguments, input=None):
        result = self(*arguments, input=input)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def json(self, *arguments, input=None):
        return json.loads(self.text(*arguments, "--json", input=input))

    def error(self, *arguments, input=None):
        """The one line that a failing command leaves."""
        result = self(*arguments, "--json", input=input)
        assert result.exit_code != 0, result.stdout
        assert result.stdout == ""
        line = result.stderr.splitlines()[-1]
        assert line.startswith("Error: ")
        return line


def start(program, *arguments, home, **popen):
    """Starts a program of the virtual environment as a separate process."""
    environment = {**os.environ, "MEMEBEASTS_HOME": str(home), **popen.pop("env", {})}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [BIN / program, *map(str, arguments)]
    return subprocess.Popen(command, env=environment, text=True, **{"cwd": ROOT, **pipes, **popen})


def finish(process, input=None):
    """The stdout of a process that must succeed."""
    stdout, stderr = process.communicate(input, timeout=300)
    assert process.returncode == 0, stderr + stdout
    return stdout

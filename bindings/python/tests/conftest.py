import json
import subprocess
import sysconfig
from pathlib import Path

import pytest

QUEENS = str(Path(sysconfig.get_path("scripts")) / "queens")


class CommandLine:
    """The `queens` command that came with the package."""

    path = QUEENS

    def run(self, *words, text=None):
        return subprocess.run(
            [QUEENS, *map(str, words)], input=text, capture_output=True, text=True, check=False
        )

    def json(self, *words, text=None):
        fields = json.loads(self.run(*words, "--format", "json", text=text).stdout)
        del fields["schema"]
        return fields


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return CommandLine()

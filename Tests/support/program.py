"""The binary under test, and the files it is given."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support.wait import PATIENCE

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("DEBOUNCED_BINARY") or ROOT / ".build/debug/debounced").absolute()
RECORDINGS = Path(os.environ.get("RECORDINGS") or ROOT.parent / "shared/recordings")

# Under qemu-user, BINARY is a script, and the process that runs is the emulator.
EMULATED = os.environ.get("DEBOUNCED_EMULATED") == "1"

needs_native = pytest.mark.skipif(EMULATED, reason="the program runs in an emulator")
needs_release = pytest.mark.skipif(BINARY.parent.name == "debug", reason="only the release build is linked statically")
needs_recordings = pytest.mark.skipif(not RECORDINGS.is_dir(), reason=f"no public recordings in {RECORDINGS}")
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


def run(*command, status=0, env=None, timeout=PATIENCE):
    """Runs a command to its end and checks its exit status."""
    result = subprocess.run(
        list(map(str, command)), env=os.environ | (env or {}), capture_output=True, text=True, timeout=timeout
    )
    assert result.returncode == status, result.stdout + result.stderr
    return result


def debounced(*arguments, status=0, env=None):
    return run(BINARY, *arguments, status=status, env=env)


def write(path, text):
    path.write_text(text)
    return path


def buttons(**settings):
    """A configuration of buttons on KEY_F13, KEY_F14 and so on. With no cooldown, no verdict depends on speed."""
    keyed = {name: {"key": f"KEY_F{13 + index}", **own} for index, (name, own) in enumerate(settings.items())}
    return json.dumps({"defaults": {"cooldown": 0}, "buttons": keyed}, indent=2, ensure_ascii=False)


def replay(folder, config, *recordings):
    """The accepted and rejected events of a replay."""
    output = debounced("replay", "--json", "--config", write(folder / "replay.yaml", config), *recordings).stdout
    return [event for event in map(json.loads, output.splitlines()) if event["event"] in ("accepted", "rejected")]


def summary(verdicts):
    """Each verdict as its button and either "accepted" or the reason."""
    return [(event["button"], event.get("reason", "accepted")) for event in verdicts]

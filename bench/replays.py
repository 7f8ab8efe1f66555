"""A workload under `debounced replay`."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from workloads import Workload

# Swift otherwise seeds its hash tables anew in each run.
STEADY_COUNTS = {"SWIFT_DETERMINISTIC_HASHING": "1"}


class Replay:
    def __init__(self, binary: Path, workload: Workload, buttons: int, presses: int, scratch: Path) -> None:
        self._folder, self._name, self._presses = Path(tempfile.mkdtemp(dir=scratch)), workload.name, presses
        config, recording = (
            workload.write_config(buttons, self._folder),
            workload.write_recording(presses, self._folder),
        )
        self._command: list[str | Path] = [binary, "replay", "--json", "--config", config, recording]

    def instructions(self, options: Iterable[str], env: Mapping[str, str]) -> list[int]:
        """A count for each of callgrind's dumps. The last is made at the exit."""
        profile = self._folder / "callgrind"
        tool = "valgrind", "--quiet", "--tool=callgrind", "--combine-dumps=yes", f"--callgrind-out-file={profile}"
        self._run_under([*tool, *options], env, "--output", self._folder / "clone.evemu")
        with profile.open() as lines:
            return [int(line.split()[1]) for line in lines if line.startswith("summary:")]

    def milliseconds_and_kilobytes(self) -> tuple[float, int]:
        # The peak of a child of this process would start at this process's own size.
        peak = self._folder / "peak"
        seconds = self._run_under(["/usr/bin/time", "--format=%M", f"--output={peak}"], {})
        return seconds * 1000, int(peak.read_text())

    def _run_under(self, tool: list[str], env: Mapping[str, str], *options: str | Path) -> float:
        """Returns the seconds that it took."""
        with tempfile.TemporaryFile() as output:
            start = time.monotonic()
            subprocess.run(
                [*tool, *self._command, *options], stdout=output, check=True, env={**os.environ, **STEADY_COUNTS, **env}
            )
            seconds = time.monotonic() - start
            output.seek(0)
            accepted = sum(b'"accepted"' in line for line in output)
        if accepted != self._presses:
            raise RuntimeError(f"{self._name}: {accepted} of {self._presses} presses were accepted")
        return seconds

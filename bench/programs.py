"""Starts the programs that are compared. They end when the guest powers off."""

import json
import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from devices import Device
from waiting import wait_for


@dataclass(frozen=True)
class Programs:
    """Each method returns the ids of the processes that it started, once they read their device."""

    binary: Path
    tools: Path
    folder: Path

    def debounced(
        self,
        access: Mapping[Device, str],
        buttons: Mapping[str, object],
        env: Mapping[str, str] | None = None,
        wakes: Device | None = None,
        settings: Mapping[str, object] | None = None,
        state: Path | None = None,
        entry: Mapping[str, object] | None = None,
    ) -> list[int]:
        """The entry of `wakes` has a `wake` whose time does not come. `settings` are for the top of the file."""
        first = next(iter(access))
        config, socket = self.folder / f"{first.name}.yaml", self.socket(first)
        entries: dict[str, dict[str, object]] = {
            device.name: {"name": device.name, "access": mode, **(entry or {})} for device, mode in access.items()
        }
        if wakes:
            entries[wakes.name]["wake"] = {"after": "10m"}
        config.write_text(json.dumps({"devices": entries, "buttons": buttons, **(settings or {})}))
        state = state or self.folder / f"{first.name}.state"
        process = self._start(
            first, [self.binary, "run", "--config", config, "--socket", socket, "--state-dir", state], env=env
        )
        wait_for(lambda: process.poll() is not None or "ready on" in self._log(first).read_text(), "debounced")
        return [self._reading(process, first)]

    def socket(self, device: Device) -> Path:
        """Of the debounced whose first device this is."""
        return self.folder / f"{device.name}.socket"

    def relay(self, device: Device, clone: Device) -> list[int]:
        return [self._reading(self._start(device, [self.tools / "relay", device.node], clone.descriptor), device)]

    def interception(self, device: Device) -> list[int]:
        """`intercept -g NODE | uinput -d NODE`, with no plugin between. Debian calls the first `interception`."""
        folder = self.tools / "peers/usr"
        env = {"LD_LIBRARY_PATH": str(folder / "lib/x86_64-linux-gnu")}
        reading, writing = os.pipe()
        writer = self._start(device, [folder / "bin/uinput", "-d", device.node], stdin=reading, env=env)
        reader = self._start(device, [folder / "bin/interception", "-g", device.node], writing, env=env)
        return [self._reading(reader, device), writer.pid]

    def tslib(self, device: Device) -> list[int]:
        """`ts_uinput`, with the filter that does the work of `chatter`."""
        libraries, config = self.tools / "peers/usr/lib/x86_64-linux-gnu", self.folder / f"{device.name}.conf"
        config.write_text("module_raw input grab_events=1\nmodule debounce drop_threshold=30\n")
        env = {"LD_LIBRARY_PATH": libraries, "TSLIB_PLUGINDIR": libraries / "ts0", "TSLIB_CONFFILE": config}
        options: list[str | Path] = ["--nofb", "--idev", device.node, "--name", device.name]
        command = [self.tools / "peers/usr/bin/ts_uinput", *options]
        process = self._start(device, command, env={name: str(path) for name, path in env.items()})
        return [self._reading(process, device)]

    def triggerhappy(self, device: Device, key: str, command: list[str]) -> list[int]:
        triggers = self.folder / f"{device.name}.conf"
        triggers.write_text(f"{key} 1 {' '.join(command)}\n")
        process = self._start(device, [self.tools / "peers/usr/sbin/thd", "--triggers", triggers, device.node])
        return [self._reading(process, device)]

    def announcement(self, name: str) -> tuple[list[str], int]:
        """A command, and a descriptor that becomes readable when it has started."""
        fifo = self.folder / f"{name}.fifo"
        os.mkfifo(fifo)
        return [str(self.tools / "announce"), str(fifo)], os.open(fifo, os.O_RDWR)

    def _log(self, device: Device) -> Path:
        return self.folder / f"{device.name}.log"

    def _start(
        self,
        device: Device,
        command: list[str | Path],
        stdout: int | None = None,
        stdin: int = subprocess.DEVNULL,
        env: Mapping[str, str] | None = None,
    ) -> subprocess.Popen[bytes]:
        with self._log(device).open("a") as log:
            environment = {"PATH": os.defpath, **(env or {})}
            return subprocess.Popen(
                command, stdin=stdin, stdout=stdout or log, stderr=log, cwd=self.folder, env=environment
            )

    def _reading(self, process: subprocess.Popen[bytes], device: Device) -> int:
        def has_node() -> bool:
            if process.poll() is not None:
                raise RuntimeError(f"{process.args!r} has exited:\n{self._log(device).read_text()}")
            return any(os.path.realpath(link) == str(device.node) for link in Path(f"/proc/{process.pid}/fd").iterdir())

        wait_for(has_node, f"a reader of {device.name}")
        return process.pid

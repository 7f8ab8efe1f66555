import contextlib
import os
import signal
import subprocess

from support.client import Client
from support.processes import children
from support.program import BINARY, debounced
from support.wait import PATIENCE, wait_for


class Daemon:
    """`debounced run` with its configuration, socket, state and log in one folder."""

    def __init__(self, folder):
        self.config = folder / "config.yaml"
        self.socket = folder / "socket"
        self.state = folder / "state"
        self.arguments = ["run", "--config", self.config, "--socket", self.socket, "--state-dir", self.state]
        self.process = None
        self._log = folder / "log"
        self._clients = []

    def start(self, config, *options, binary=BINARY, env=None, **popen):
        """Starts the daemon, waits until it is ready, and returns a client."""
        self.config.write_text(config)
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [binary, *self.arguments, *options],
                stdin=subprocess.DEVNULL,
                stderr=log,
                env=os.environ | (env or {}),
                **popen,
            )
        self.wait_for_log(f"ready on {self.socket}")
        return self.connect()

    def connect(self):
        self._clients.append(Client(self.socket))
        return self._clients[-1]

    def subscribe(self, **fields):
        client = self.connect()
        client.ok("subscribe", **fields)
        return client

    def subscribe_from_start(self):
        return self.subscribe(since=0, instance=self.connect().ok("status")["instance"])

    def cli(self, *arguments, status=0):
        return debounced(*arguments, status=status, env={"DEBOUNCED_SOCKET": str(self.socket)})

    def log(self):
        return self._log.read_text(errors="replace")

    def wait_for_log(self, text):
        wait_for(lambda: self.process.poll() is not None or text in self.log(), f"{text!r} in the log")
        assert text in self.log(), f"the daemon exited with {self.process.returncode}"

    def stop(self, sent=signal.SIGTERM):
        """Returns the exit status."""
        process, self.process = self.process, None
        commands = children(process.pid) if process.poll() is None else []
        process.send_signal(sent)
        try:
            return process.wait(PATIENCE)
        finally:
            process.kill()
            for group in commands:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(group, signal.SIGKILL)
            # pytest shows this when the test has failed.
            print(self.log())

    def close(self):
        for client in self._clients:
            client.close()
        if self.process:
            assert self.stop() == 0

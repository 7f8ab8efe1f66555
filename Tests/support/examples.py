"""What the tests of examples/ share."""

import getpass
import os
import shlex
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager, suppress

import pytest

from support.program import BINARY, ROOT, run, write
from support.wait import wait_for

EXAMPLES = ROOT / "examples"
# Debian keeps servers in /usr/sbin, which is not on a user's PATH.
PATH = f"{os.environ['PATH']}:/usr/sbin"


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program, path=PATH)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


def example(name):
    return (EXAMPLES / name).read_text()


def environment(daemon, **stand_ins):
    """Variables under which `debounced` reaches this daemon, and each stand-in is a shell script on PATH."""
    programs = daemon.config.parent / "bin"
    programs.mkdir()
    (programs / "debounced").symlink_to(BINARY)
    for name, script in stand_ins.items():
        write(programs / name, f"#!/bin/sh\n{script}\n").chmod(0o755)
    return {"PATH": f"{programs}:{PATH}", "DEBOUNCED_SOCKET": str(daemon.socket)}


@contextmanager
def running(*command, env=None, **popen):
    """A process that is killed at the end, with all that it started."""
    env = os.environ | {"PATH": PATH} | (env or {})
    with subprocess.Popen(list(map(str, command)), env=env, start_new_session=True, **popen) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for_port(port):
    def is_open():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_for(is_open, f"port {port} to open")


def lines(path, count):
    """A file's lines, once it has this many."""
    wait_for(lambda: path.exists() and path.read_text().count("\n") >= count, f"{count} lines in {path.name}")
    return path.read_text().splitlines()


def exec_start(unit):
    (line,) = (line for line in unit.replace("\\\n", " ").splitlines() if line.startswith("ExecStart="))
    return shlex.split(line.removeprefix("ExecStart="))


def verify_unit(path):
    # A misspelt setting is only a warning, which leaves the exit status at 0.
    assert path.name not in run("systemd-analyze", "verify", path).stderr


def web_unit(port, user=None):
    text = example("web/debounced-web.service").replace("8080", str(port))
    text = text.replace("--user kiosk", f"--user {user or getpass.getuser()}")
    return text.replace("/usr/local/share/debounced-web", str(EXAMPLES / "web"))


@contextmanager
def web_bridge(daemon, port, user=None):
    """Serves examples/web as its unit does, and gives the page's address."""
    with running(*exec_start(web_unit(port, user)), "--socket", daemon.socket):
        wait_for_port(port)
        yield f"http://127.0.0.1:{port}/"

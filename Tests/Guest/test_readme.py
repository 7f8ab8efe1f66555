"""Follows README.md word for word, from the package and from a clone, and then mashes the key.

What differs from a newcomer's machine:
- `make test` is left out, since it would run these tests inside themselves.
- Nothing is compiled, because the CPU is emulated. The clone gets the built program as an up-to-date
  .build/release/debounced. `make deb` is left out, and the package is one that its script has made on the host.
- The guest's user is root, so `sudo` is a script that only runs its arguments.
- There is no network. apt has no sources, and knows of no installed package but this one's dependencies.
"""

import contextlib
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from evdev import ecodes as e

from support.package import DATABASE
from support.program import BINARY, ROOT, run, write
from support.service import CONFIG_FILE, clear_state
from support.uinput import Keyboard, Mouse
from support.wait import SLOW, wait_for

README = (ROOT / "README.md").read_text()
FROM_PACKAGE, FROM_CLONE = (block.splitlines() for block in re.findall(r"^```sh\n(.*?)^```", README, re.M | re.S))
WATCH, JOURNAL = re.findall(r"`(sudo [^`]*)`", README)
PRESSES = 6


class Newcomer:
    """Types commands in one folder, and does what they ask for."""

    def __init__(self, folder, plug):
        self.folder = folder / "home"
        self.keyboard, self.mouse = plug(Keyboard), plug(Mouse)
        self._screen = folder / "screen"
        self.folder.mkdir()
        write(folder / "sudo", '#!/bin/sh\nexec "$@"\n').chmod(0o755)
        self.env = os.environ | {"PATH": f"{folder}:/usr/local/bin:/usr/bin:/usr/sbin:/bin:/sbin"}

    @contextlib.contextmanager
    def running(self, line):
        with self._screen.open("w") as screen:
            streams = {"stdin": subprocess.DEVNULL, "stdout": screen, "stderr": screen}
            shell = subprocess.Popen(["bash", "-c", line], cwd=self.folder, env=self.env, process_group=0, **streams)
        try:
            yield shell
        finally:
            if shell.poll() is None:
                os.killpg(shell.pid, signal.SIGINT)
                shell.wait(SLOW)
            print(f"$ {line}\n{self._screen.read_text()}")

    def sees(self, words, shell):
        wait_for(lambda: shell.poll() is not None or words in self._screen.read_text(), repr(words), SLOW)
        assert words in (shown := self._screen.read_text())
        return shown

    def types(self, line):
        with self.running(line) as shell:
            if line.startswith("make run"):
                self.sees("VERDICT", shell)
                wait_for(lambda: self.mouse.press() or "accepted" in self._screen.read_text(), "a click's verdict")
                return ""
            if "debounced learn" in line:
                self.sees("Press a key", shell)
                self.keyboard.press(e.KEY_F9)
                self.sees("The daemon has loaded it. Try it now", shell)
            assert shell.wait(SLOW) == 0
        return self._screen.read_text()

    def count_prints(self):
        return self.types(JOURNAL).count(": printing\n")

    def mashes_and_sees_one_run(self):
        earlier = self.count_prints()
        with self.running(WATCH) as watch:
            self.sees("VERDICT", watch)
            for _ in range(PRESSES):
                self.keyboard.press(e.KEY_F9)
            verdicts = re.findall("accepted|rejected|finished", self.sees("finished", watch))
        assert verdicts == ["accepted", *["rejected"] * (PRESSES - 1), "finished"]
        assert wait_for(lambda: self.count_prints() - earlier, "the command's output") == 1
        assert Path(re.search(r"`(/etc/[^`]*)`", README)[1]).is_file()


@pytest.fixture
def newcomer(folder, plug, package):
    """`package` also puts these tests before those that leave the program installed."""
    assert not CONFIG_FILE.exists()
    return Newcomer(folder, plug)


def offline_apt(folder, deb):
    """The path of apt's configuration. Reading the host's whole database would take minutes here."""
    needed = re.findall(r"(?:^|, )([a-z0-9+.-]+)", run("dpkg-deb", "--field", deb, "Depends").stdout)
    fields = "".join(f"{name}: ${{{name}}}\n" for name in ("Package", "Status", "Architecture", "Version"))
    query = ["dpkg-query", "--show", "--showformat", fields + "Maintainer: none\nDescription: none\n\n", *needed]
    known = subprocess.run(query, capture_output=True, text=True).stdout.split("\n\n")
    write(DATABASE / "status", "".join(entry + "\n\n" for entry in known if "ok installed" in entry))
    (folder / "apt").mkdir()
    settings = {f"Dir::{name}": folder / "apt" for name in ("Etc", "State", "Cache", "Log")}
    settings |= {"Dir::State::status": DATABASE / "status", "DPkg::Options::": f"--admindir={DATABASE}"}
    return write(folder / "apt.conf", "".join(f'{name} "{value}";\n' for name, value in settings.items()))


def test_from_the_package(newcomer, folder, package):
    shutil.copy(package, newcomer.folder)
    newcomer.env["APT_CONFIG"] = str(offline_apt(folder, package))
    assert len(FROM_PACKAGE) == 2
    for line in FROM_PACKAGE:
        newcomer.types(line)
    newcomer.mashes_and_sees_one_run()


@pytest.fixture
def clone(newcomer, folder):
    """Of the last commit."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is no git repository")
    # The host's files may be another user's.
    trust = {"GIT_CONFIG_GLOBAL": str(write(folder / "gitconfig", "[safe]\ndirectory = *\n"))}
    run("git", "clone", "--quiet", "--shared", ROOT, newcomer.folder, env=trust, timeout=SLOW)
    (newcomer.folder / ".build/release").mkdir(parents=True)
    shutil.copy(BINARY, newcomer.folder / ".build/release/debounced")
    yield
    newcomer.types("sudo make uninstall")
    run("userdel", "debounced")
    shutil.rmtree(CONFIG_FILE.parent)
    clear_state()


def test_from_a_clone(newcomer, clone):
    for line in FROM_CLONE:
        if not line.startswith("make test"):
            newcomer.types(line)
    newcomer.mashes_and_sees_one_run()

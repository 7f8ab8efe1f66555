"""Installs the package. For the guest only."""

import os
from pathlib import Path

import pytest

from support.program import run
from support.wait import SLOW

# Empty, since reading the host's takes a minute here. So it is test_deb.py that checks the dependencies.
DATABASE = Path("/run/dpkg-database")
PROGRAM = Path("/usr/bin/debounced")


def installable():
    if not (package := os.environ.get("DEBOUNCED_PACKAGE")):
        pytest.skip("DEBOUNCED_PACKAGE names no package; `make test-install` builds one")
    DATABASE.mkdir(exist_ok=True)
    # The guest's copy of a container's ban on starting services.
    Path("/usr/sbin/policy-rc.d").unlink(missing_ok=True)
    yield package
    if PROGRAM.exists():
        dpkg("--purge", "debounced")


def dpkg(*arguments):
    result = run("dpkg", f"--admindir={DATABASE}", "--force-depends", *arguments, timeout=SLOW)
    print(result.stdout, result.stderr)

"""What `make deb` builds. The guest tests install it."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from support.examples import needs
from support.program import BINARY, ROOT, debounced, needs_native, needs_release, run
from support.wait import SLOW

pytestmark = [needs("dpkg-deb", "dpkg-shlibdeps"), needs_native]


@pytest.fixture(scope="module")
def package():
    """Built by an ordinary user with a strict umask, in a copy of the checkout that has no Swift sources."""
    with tempfile.TemporaryDirectory(prefix="debounced-") as name:
        copy = Path(name)
        for part in ("clients", "docs", "examples", "packaging", "scripts", "share", "systemd"):
            shutil.copytree(ROOT / part, copy / part)
        for part in (ROOT / "Makefile", ROOT / "README.md", ROOT / "CHANGELOG.md", BINARY):
            shutil.copy(part, copy)
        user = []
        if os.geteuid() == 0:
            run("chown", "-R", "nobody", copy)
            user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
        env = {"DEBOUNCED_BINARY": str(copy / BINARY.name), "HOME": name, "TMPDIR": name, "MAKEFLAGS": ""}
        run(*user, "sh", "-c", 'umask 077; make -C "$HOME" deb', env=env, timeout=SLOW)
        (package,) = (copy / "dist").iterdir()
        yield package


def test_its_name_has_the_version_and_architecture(package):
    version = debounced("--version").stdout.split()[1]
    assert package.name == f"debounced_{version}_{run('dpkg', '--print-architecture').stdout.strip()}.deb"


def test_it_depends_on_the_libraries_and_on_no_swift(package):
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    assert {"libc6", "libevdev2", "libsqlite3-0", "libudev1", "libyaml-0-2"} <= set(depends.replace(",", " ").split())
    assert "swift" not in depends
    assert int(depends.split("libc6 (>= 2.")[1][:2]) >= 36, "older ones cannot load packed relocations"


def test_it_needs_keyboard_layouts_and_only_suggests_what_the_bridge_needs(package):
    def named(field):
        return run("dpkg-deb", "--field", package, field).stdout.replace(",", " ").split()

    assert "xkb-data" in named("Depends") and "libx11-data" in named("Recommends")
    assert "python3-paho-mqtt" in named("Suggests")
    assert not [name for name in named("Depends") + named("Recommends") if "python" in name]


@needs("apt-get")
def test_apt_can_meet_its_dependencies(package):
    assert "Inst debounced" in run("apt-get", "--simulate", "--reinstall", "install", package, timeout=SLOW).stdout


def test_it_holds_every_part_and_root_owns_them(package):
    rows = [line.split() for line in run("dpkg-deb", "--contents", package).stdout.splitlines()]
    assert {row[1] for row in rows} == {"root/root"}
    assert {row[0] for row in rows} == {"drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--"}
    assert {row[-1].removeprefix("./") for row in rows} >= {
        "etc/debounced/config.d/",
        "etc/debounced/config.yaml",
        "usr/bin/debounced",
        "usr/bin/debounced-mqtt",
        "usr/lib/modules-load.d/debounced.conf",
        "usr/lib/systemd/system/debounced-mqtt.service",
        "usr/lib/systemd/system/debounced.service",
        "usr/lib/systemd/system/debounced.socket",
        "usr/lib/systemd/user/debounced-beep.service",
        "usr/lib/sysusers.d/debounced.conf",
        "usr/lib/udev/rules.d/70-debounced.rules",
        "usr/share/bash-completion/completions/debounced",
        "usr/share/debounced/beep",
        "usr/share/debounced/config.schema.json",
        "usr/share/debounced/debounced_mqtt/main.py",
        "usr/share/doc/debounced/copyright",
        "usr/share/doc/debounced/examples/quiz.yaml",
        "usr/share/man/man1/debounced-mqtt.1.gz",
        "usr/share/man/man1/debounced.1.gz",
        "usr/share/man/man5/debounced.yaml.5.gz",
        "usr/lib/python3/dist-packages/debounced_client.py",
        "usr/lib/systemd/system/debounced-run.service",
        "usr/lib/systemd/system/debounced-run.socket",
        "usr/lib/systemd/user/debounced-desktop.service",
        "usr/share/zsh/vendor-completions/_debounced",
    }
    assert run("dpkg-deb", "--info", package, "conffiles").stdout == "/etc/debounced/config.yaml\n"


@needs_release
@needs("lintian")
def test_lintian_finds_no_error(package):
    run("lintian", "--fail-on", "error", package, timeout=SLOW)

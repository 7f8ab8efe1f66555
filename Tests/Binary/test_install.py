"""`make install` and `make uninstall` into a DESTDIR. The guest tests cover the real thing."""

import re

import pytest

from support.examples import exec_start
from support.program import BINARY, ROOT, debounced, needs_native, needs_release, run, write


def make(target, folder, prefix="/usr"):
    variables = f"BINARY={BINARY}", f"PREFIX={prefix}", f"DESTDIR={folder}"
    run("make", "-C", ROOT, f"--assume-old={BINARY}", *variables, target)


def test_the_unit_runs_the_binary_under_the_prefix(folder):
    make("install", folder)
    assert "ExecStart=/usr/bin/debounced run\n" in (folder / "usr/lib/systemd/system/debounced.service").read_text()
    run(folder / "usr/bin/debounced", "--version")


@pytest.mark.parametrize(("prefix", "zsh"), [("usr", "vendor-completions"), ("usr/local", "site-functions")])
def test_manuals_completions_and_schema_go_where_their_readers_look(folder, prefix, zsh):
    make("install", folder, f"/{prefix}")
    share = folder / prefix / "share"
    assert (share / "man/man1/debounced.1").is_file() and (share / "man/man5/debounced.yaml.5").is_file()
    assert (share / "bash-completion/completions/debounced").is_file() and (share / f"zsh/{zsh}/_debounced").is_file()
    assert (share / "debounced/config.schema.json").is_file()
    assert list((folder / "etc/debounced/config.d").iterdir()) == []


def test_an_edited_configuration_outlives_install_and_uninstall_and_nothing_else_does(folder):
    make("install", folder)
    config = write(folder / "etc/debounced/config.yaml", "# mine\n")
    make("install", folder)
    make("uninstall", folder)
    assert [path for path in folder.rglob("*") if path.is_file()] == [config]
    assert config.read_text() == "# mine\n"


def test_the_bridge_finds_its_modules_under_the_prefix(folder):
    make("install", folder)
    assert exec_start((folder / "usr/lib/systemd/system/debounced-mqtt.service").read_text())[0] == (
        "/usr/bin/debounced-mqtt"
    )
    assert "--control" in run(folder / "usr/bin/debounced-mqtt", "--help").stdout


@needs_native
@needs_release
def test_the_binary_needs_no_swift_library():
    assert not re.search("swift|Foundation|dispatch|icu", run("ldd", BINARY).stdout)


def test_the_shipped_configuration_reads_no_device(daemon):
    status = daemon.start((ROOT / "systemd/config.yaml").read_text()).ok("status")
    assert (status["devices"], status["buttons"]) == ([], [])


def test_the_example_in_its_comments_passes_check(folder):
    comments = (ROOT / "systemd/config.yaml").read_text().split("like this:\n")[1]
    debounced("check", "--config", write(folder / "config.yaml", re.sub("(?m)^# ?", "", comments)))

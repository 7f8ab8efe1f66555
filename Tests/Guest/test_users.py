"""Commands that have a `user`, under the installed unit."""

import json
import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from support.client import Client
from support.examples import lines, running
from support.program import buttons, run, write
from support.service import CONFIG_FILE, SOCKET, crash
from support.wait import wait_for

HOME = Path("/run/guide")
OUT = HOME / "out"
RUNNER = "/run/debounced-run/socket"
SLEEP = f"echo $$ >>{OUT}; exec sleep 600"
ASK = f"""/usr/bin/python3 -c "
import socket, sys
runner = socket.socket(socket.AF_UNIX)
runner.connect('{RUNNER}')
sys.exit(runner.makefile().readline())"
"""
CONFIG = buttons(
    who={"user": "guide", "run": f'echo "$(id -un) $(id -Gn) $PWD $DISPLAY $DEBOUNCED_BUTTON" >{OUT}; echo said'},
    root={"user": "root", "run": f"systemd-run --quiet --wait true && touch /etc/debounced/proof && id -un >{OUT}"},
    fails={"user": "guide", "run": "cat /etc/shadow"},
    slow={"user": "guide", "run": SLEEP, "timeout": "2s"},
    again={"user": "guide", "run": SLEEP, "while_busy": "restart"},
    lasts={"user": "guide", "run": f"echo >{OUT}; until rm {HOME}/go; do sleep 0.2; done", "durable": True},
    sandboxed={"run": ASK},
)


@pytest.fixture(scope="module")
def service(service_with):
    run("useradd", "--create-home", "--home-dir", HOME, "--groups", "dialout", "guide")
    with service_with(CONFIG):
        yield
    run("systemctl", "stop", "debounced-run")
    run("userdel", "guide")
    shutil.rmtree(HOME)


@pytest.fixture
def client(service):
    OUT.unlink(missing_ok=True)
    with closing(Client(SOCKET)) as client:
        client.ok("subscribe")
        yield client


def finish(client, button):
    assert client.trigger(button) == "accepted"
    return client.event("finished", button=button)


def is_gone(pid):
    return not Path(f"/proc/{pid}").exists()


def test_it_has_the_users_groups_home_and_desktop_and_its_output_is_logged(client):
    as_guide = "setpriv", "--reuid=guide", "--regid=guide", "--init-groups"
    with running(*as_guide, "sleep", "600", env={"DISPLAY": ":7"}) as desktop:
        wait_for(lambda: Path(f"/proc/{desktop.pid}/comm").read_text() == "sleep\n", "the desktop")
        assert finish(client, "who")["outcome"] == "ok"
    assert lines(OUT, 1) == [f"guide guide dialout {HOME} :7 who"]
    wait_for(lambda: "who/press: said" in run("journalctl", "-u", "debounced").stdout, "the output")


def test_root_is_outside_the_sandbox(client):
    assert finish(client, "root")["outcome"] == "ok"
    assert lines(OUT, 1) == ["root"]
    os.unlink("/etc/debounced/proof")


def test_a_failure_has_its_last_error(client):
    assert "Permission denied" in finish(client, "fails")["error"]


def test_it_is_busy_until_its_timeout(client):
    assert [client.trigger("slow"), client.trigger("slow")] == ["accepted", "busy"]
    assert client.event("finished")["outcome"] == "timeout"
    assert is_gone(lines(OUT, 1)[0])


def test_a_restart_and_a_reset_end_it(client):
    client.trigger("again")
    lines(OUT, 1)
    client.trigger("again")
    first, second = lines(OUT, 2)
    assert is_gone(first)
    client.ok("reset", button="again")
    wait_for(lambda: is_gone(second), "the reset")


def test_it_blocks_its_button_through_a_crash(client):
    client.trigger("lasts")
    lines(OUT, 1)
    crash()
    with closing(Client(SOCKET)) as after:
        after.ok("subscribe")
        assert after.trigger("lasts") == "busy"
        (HOME / "go").touch()
        assert after.event("finished")["button"] == "lasts"


def test_the_runner_serves_no_command_of_the_daemon_and_not_even_root(client):
    assert "only the daemon" in finish(client, "sandboxed")["error"]
    assert "only the daemon" in run("sh", "-c", ASK, status=1).stderr


def test_an_edit_changes_no_command_before_a_reload_nor_from_a_file_that_others_can_write(client):
    changed = json.loads(CONFIG)
    changed["buttons"]["fails"]["run"] = f"echo changed >{OUT}"
    write(CONFIG_FILE, json.dumps(changed))
    try:
        assert finish(client, "fails")["outcome"] == "failed"
        CONFIG_FILE.chmod(0o666)
        client.ok("reload")
        assert "writable only by root" in finish(client, "fails")["error"]
        assert not OUT.exists()
        CONFIG_FILE.chmod(0o644)
        assert finish(client, "fails")["outcome"] == "ok"
    finally:
        CONFIG_FILE.chmod(0o644)

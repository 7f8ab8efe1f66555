"""The commands that people type, and their exit statuses."""

import contextlib
import json
import subprocess

import pytest

from support.program import BINARY, buttons, debounced, needs_native, write
from support.recovery import SANITIZED
from support.wait import wait_for

COMMANDS = "run check replay devices watch status enable disable reset lock unlock trigger done reload"


@contextlib.contextmanager
def in_background(daemon, *arguments, stdout=None):
    with subprocess.Popen([BINARY, *arguments, "--socket", daemon.socket], stdout=stdout) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.mark.parametrize("command", COMMANDS.split())
def test_every_command_is_listed_and_has_help(command):
    assert command in debounced("--help").stdout
    assert f"debounced {command}" in debounced(command, "--help").stdout


def test_version_is_the_one_that_the_daemon_reports(daemon):
    assert daemon.start(buttons()).ok("status")["version"] in debounced("--version").stdout.split()


@pytest.mark.parametrize(
    "call", ["dance", "status --nonsense", "check --config", "replay", "disable", "done soon", "lock a --for 5"]
)
def test_a_wrong_call_exits_2_and_says_why(daemon, call):
    result = daemon.cli(*call.split(), status=2)
    assert result.stderr and not result.stdout


def test_check_exits_0_on_a_good_file_and_2_on_a_bad_or_missing_one(folder):
    config = write(folder / "config.yaml", buttons(a={}))
    debounced("check", "--config", config)
    config.write_text("buttons:\n  a: {key: KEY_A, cooldwn: 1s}\n")
    assert f"{config}:2:19: " in debounced("check", "--config", config, status=2).stderr
    config.unlink()
    assert str(config) in debounced("check", "--config", config, status=2).stderr


def test_with_no_daemon_a_request_exits_1_and_names_the_socket(daemon):
    assert str(daemon.socket) in daemon.cli("status", status=1).stderr


def test_a_refused_request_exits_1_and_says_why(daemon):
    daemon.start(buttons(a={}))
    assert "nobody" in daemon.cli("disable", "nobody", status=1).stderr


def test_trigger_exits_1_when_rejected(daemon):
    daemon.start(buttons(a={"once": True}))
    daemon.cli("trigger", "a")
    assert json.loads(daemon.cli("trigger", "a", "--json", status=1).stdout)["reason"] == "once"
    assert json.loads(daemon.cli("trigger", "a", "press", "--force", "--json").stdout)["verdict"] == "accepted"


def test_request_commands_change_the_button(daemon):
    client = daemon.start(buttons(a={"group": "g", "once": True}))
    for call, reason in [
        ("disable a", "disabled"),
        ("enable --group g", None),
        ("lock --all --for 1h", "locked"),
        ("unlock --all", None),
        ("trigger a", "once"),
        ("reset a", None),
    ]:
        daemon.cli(*call.split())
        assert client.button("a").get("reason") == reason, call


def test_lock_with_no_time_holds_until_it_is_ended(daemon):
    client = daemon.start(buttons(a={}))
    with in_background(daemon, "lock", "a"):
        wait_for(lambda: client.trigger("a") == "locked", "the lock")
    wait_for(lambda: client.trigger("a") == "accepted", "the lock to end")


@pytest.mark.parametrize(("options", "outcome"), [([], "ok"), (["--failed"], "failed")])
def test_done_acknowledges(daemon, options, outcome):
    app = daemon.start(buttons(pay={"ack": "forever"}))
    app.ok("subscribe", ack=True)
    daemon.cli("done", app.ok("trigger", button="pay")["seq"], *options)
    assert app.event("finished")["outcome"] == outcome


def test_reload_exits_2_on_a_bad_configuration(daemon):
    daemon.start(buttons(a={}))
    daemon.cli("reload")
    daemon.config.write_text("buttons: {a: {key: KEY_NONSENSE}}")
    assert f"{daemon.config}:1:" in daemon.cli("reload", status=2).stderr


def test_status_is_a_plain_table_or_json(daemon):
    daemon.start(buttons(shutter={"enabled": False}))
    table = daemon.cli("status").stdout
    assert any("shutter" in line and "disabled" in line for line in table.splitlines())
    assert "\x1b" not in table
    assert json.loads(daemon.cli("status", "--json").stdout)["buttons"][0]["reason"] == "disabled"


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_watch_shows_the_named_button_at_once_and_waits_through_a_restart(daemon, folder, options):
    client = daemon.start(buttons(shutter={"cooldown": "1h"}, other={}))
    output = folder / "output"

    def shows_a_rejection():
        client.trigger("other")
        client.trigger("shutter")
        return any("shutter" in line and "cooldown" in line for line in output.read_text().splitlines())

    with output.open("w") as file, in_background(daemon, "watch", *options, "shutter", stdout=file) as watch:
        wait_for(shows_a_rejection, "a row")
        daemon.stop()
        output.write_text("")
        client = daemon.start(daemon.config.read_text())
        wait_for(shows_a_rejection, "a row after the restart")
        assert watch.poll() is None
    assert "other" not in output.read_text()


@pytest.mark.skipif(SANITIZED, reason="the sanitizers need /proc themselves")
@needs_native
def test_a_missing_proc_is_named():
    without_proc = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none /proc && exec "$@"', "sh"]
    if subprocess.run([*without_proc, "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("/proc cannot be hidden here")
    result = subprocess.run([*without_proc, BINARY, "--version"], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (1, "cannot read the arguments; is /proc mounted?\n")

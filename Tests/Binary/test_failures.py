"""A command that fails shows where people look."""

import json

import pytest

from support.program import buttons


@pytest.mark.parametrize(
    ("complaint", "remedy"),
    [
        ("Error: Can't open display: (null)", "add user: with that desktop's user"),
        ("cannot create /dev/ttyUSB0: Operation not permitted", "add user: with your own name"),
        ("Interactive authentication required.", "user: root"),
    ],
)
def test_the_last_error_and_its_remedy_reach_the_event_and_why(daemon, complaint, remedy):
    client = daemon.start(buttons(a={"run": f'echo first >&2; echo "{complaint}" >&2; echo fine; exit 1'}))
    client.ok("subscribe")
    client.trigger("a")
    finished = client.event("finished")
    assert finished["error"] == complaint and remedy in finished["remedy"]
    said = daemon.cli("why", "a").stdout
    assert complaint in said and remedy in said
    assert client.button("a")["counts"]["failed"] == 1
    assert 'debounced_failed_total{button="a"} 1' in daemon.cli("status", "--prometheus").stdout


def test_a_command_that_succeeds_has_no_error(daemon):
    client = daemon.start(buttons(a={"run": "echo note >&2"}))
    client.ok("subscribe")
    client.trigger("a")
    assert "error" not in client.event("finished")


def test_a_command_finds_its_daemon(daemon):
    daemon.start(buttons(a={"run": 'echo "at $DEBOUNCED_SOCKET"'})).trigger("a")
    daemon.wait_for_log(f"at {daemon.socket}")


def test_buttons_lists_the_input_guards_command_and_file(daemon):
    daemon.config.write_text("buttons:\n  print: {key: F9, limit: 3/1m, user: root, run: lp ticket}\n")
    (row,) = daemon.cli("buttons", "--config", daemon.config).stdout.splitlines()[1:]
    for part in ("print", "KEY_F9", "limit", "as root: lp ticket", "config.yaml:2"):
        assert part in row
    assert json.loads(daemon.cli("buttons", "--json", "--config", daemon.config).stdout)[0]["user"] == "root"

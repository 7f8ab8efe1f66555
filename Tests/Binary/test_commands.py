"""Real children: what they are given, and how they end."""

import os
import pwd
import signal
from pathlib import Path

import pytest

from support.processes import children, is_running, process_status
from support.program import buttons, needs_native, needs_root
from support.wait import wait_for

FOREVER = ["sleep", "600"]


def finish(daemon, **settings):
    """Triggers a button with these settings, and returns its `finished` event."""
    client = daemon.start(buttons(a=settings))
    client.ok("subscribe")
    return client.event("finished", of=client.ok("trigger", button="a")["seq"])


def sleeper(daemon):
    """The pid of the one command, once it has become `sleep`."""
    (pid,) = wait_for(lambda: children(daemon.process.pid), "the command")
    wait_for(lambda: process_status(pid)["Name"] == "sleep" and environment(pid), "its exec")
    return pid


def environment(pid):
    return dict(entry.split("=", 1) for entry in Path(f"/proc/{pid}/environ").read_text().split("\0") if entry)


def written(path):
    return wait_for(lambda: path.exists() and path.read_text(), f"text in {path}")


@pytest.mark.parametrize(
    ("command", "outcome", "status"), [("true", "ok", 0), ("exit 3", "failed", 3), ("kill -9 $$", "failed", 137)]
)
def test_the_exit_status_decides_the_outcome(daemon, command, outcome, status):
    finished = finish(daemon, run=command)
    assert (finished["outcome"], finished["exit"]) == (outcome, status)


@pytest.mark.parametrize(
    "settings",
    [{"run": ["/no/such/thing"]}, pytest.param({"run": ["true"], "directory": "/no/such/thing"}, marks=needs_native)],
    ids=["run", "directory"],
)
def test_a_command_that_cannot_start_fails_and_is_logged(daemon, settings):
    finished = finish(daemon, **settings)
    assert finished["outcome"] == "failed"
    assert "exit" not in finished
    daemon.wait_for_log("/no/such/thing")


def test_a_list_goes_through_no_shell(daemon, folder):
    finish(daemon, run=["touch", str(folder / "$HOME; *")])
    assert (folder / "$HOME; *").exists()


def test_both_outputs_reach_the_log_even_without_a_final_newline(daemon):
    finish(daemon, run="echo out-$((1 + 1)); printf err-$((2 + 2)) >&2")
    daemon.wait_for_log("out-2")
    daemon.wait_for_log("err-4")


def test_a_flood_of_output_neither_blocks_the_command_nor_fills_the_log(daemon):
    assert finish(daemon, run="yes $(seq -s '' 100) | head -c 5000000")["outcome"] == "ok"
    daemon.stop()
    assert 30_000 < len(daemon.log()) < 200_000


def test_a_command_gets_the_facts_its_env_and_its_directory(daemon, folder):
    name = "支付 $(x)"
    client = daemon.start(buttons(**{name: {"run": FOREVER, "env": {"COLOUR": "red"}, "directory": str(folder)}}))
    seq = client.ok("trigger", button=name)["seq"]
    pid = sleeper(daemon)
    expected = {
        "DEBOUNCED_BUTTON": name,
        "DEBOUNCED_ACTION": "press",
        "DEBOUNCED_INSTANCE": client.ok("status")["instance"],
        "DEBOUNCED_SEQ": str(seq),
        "DEBOUNCED_COUNT": "1",
        "COLOUR": "red",
    }
    assert {variable: environment(pid).get(variable) for variable in expected} == expected
    assert Path(f"/proc/{pid}/cwd").samefile(folder)


def test_a_command_inherits_no_descriptor(daemon):
    with open(os.devnull) as leaked:
        daemon.start(buttons(a={"run": FOREVER}), pass_fds=[leaked.fileno()]).trigger("a")
    pid = sleeper(daemon)
    # The loader has files of its own open for a moment.
    wait_for(lambda: sorted(os.listdir(f"/proc/{pid}/fd")) == ["0", "1", "2"], "only the standard descriptors")


def test_a_command_has_no_signal_blocked_or_ignored(daemon):
    daemon.start(buttons(a={"run": FOREVER}), restore_signals=False).trigger("a")
    status = process_status(sleeper(daemon))
    assert int(status["SigBlk"], 16) == 0
    # glibc's posix_spawn leaves its own two signals, 32 and 33, ignored.
    assert int(status["SigIgn"], 16) & ~(0b11 << 31) == 0


def test_a_command_inherits_no_systemd_variable(daemon, folder):
    systemd = {
        "NOTIFY_SOCKET": str(folder / "notify"),
        "WATCHDOG_USEC": "60000000",
        "INVOCATION_ID": "0" * 32,
        "JOURNAL_STREAM": "1:2",
    }
    daemon.start(buttons(a={"run": FOREVER}), env=systemd).trigger("a")
    assert not environment(sleeper(daemon)).keys() & systemd.keys()


@needs_root
def test_user_drops_every_privilege(daemon):
    daemon.start(buttons(a={"run": FOREVER, "user": "nobody"}), extra_groups=[0]).trigger("a")
    pids = wait_for(lambda: children(daemon.process.pid), "the command")
    wait_for(lambda: process_status(pids[0])["Name"] == "sleep", "its exec")
    status, nobody = process_status(pids[0]), pwd.getpwnam("nobody")
    assert set(status["Uid"].split()) == {str(nobody.pw_uid)}
    assert set(status["Gid"].split()) == {str(nobody.pw_gid)}
    assert "0" not in status["Groups"].split()


def test_a_timeout_ends_the_whole_process_group(daemon, folder):
    finished = finish(daemon, run=f"sleep 600 & echo $! >{folder}/pid; wait", timeout="1s")
    assert (finished["outcome"], finished["exit"]) == ("timeout", 128 + signal.SIGTERM)
    wait_for(lambda: not is_running(int(written(folder / "pid"))), "the grandchild to end")


def test_a_command_that_ignores_sigterm_is_killed(daemon):
    finished = finish(daemon, run="trap '' TERM; sleep 600", timeout="1s")
    assert (finished["outcome"], finished["exit"]) == ("timeout", 128 + signal.SIGKILL)


def test_work_ends_though_a_detached_job_holds_its_output(daemon, folder):
    assert finish(daemon, run=f"setsid sh -c 'echo $$ >{folder}/pid; exec sleep 600'")["outcome"] == "ok"
    grandchild = int(written(folder / "pid"))
    assert is_running(grandchild)
    os.kill(grandchild, signal.SIGKILL)


def test_every_child_is_reaped(daemon):
    client = daemon.start(buttons(a={"run": ["true"], "while_busy": "parallel"}))
    client.ok("subscribe")
    for seq in [client.ok("trigger", button="a")["seq"] for _ in range(8)]:
        client.event("finished", of=seq)
    wait_for(lambda: not children(daemon.process.pid), "no child to be left")


def test_queued_commands_run_one_after_another(daemon, folder):
    command = f"echo $DEBOUNCED_SEQ >>{folder}/order; sleep 0.1; echo $DEBOUNCED_SEQ >>{folder}/order"
    client = daemon.start(buttons(a={"run": command, "while_busy": "queue"}))
    client.ok("subscribe")
    seqs = [client.ok("trigger", button="a")["seq"] for _ in range(3)]
    client.event("finished", of=seqs[-1])
    assert written(folder / "order").split() == [str(seq) for seq in seqs for _ in range(2)]


def test_restart_replaces_the_running_command(daemon):
    client = daemon.start(buttons(a={"run": FOREVER, "while_busy": "restart"}))
    client.ok("subscribe")
    seq = client.ok("trigger", button="a")["seq"]
    first = sleeper(daemon)
    assert client.trigger("a") == "accepted"
    assert client.event("finished", of=seq)["outcome"] == "cancelled"
    assert not is_running(first)
    wait_for(lambda: set(children(daemon.process.pid)) - {first}, "the second command")


def test_the_129th_command_at_once_is_rejected_as_busy(daemon):
    settings = {"run": FOREVER, "while_busy": "parallel"}
    client = daemon.start(buttons(**{f"b{number}": {"key": 16 + number, **settings} for number in range(17)}))
    verdicts = [client.trigger(f"b{number // 8}") for number in range(129)]
    assert verdicts == ["accepted"] * 128 + ["busy"]


def test_on_reject_learns_the_reason_runs_one_at_a_time_and_is_not_work(daemon):
    client = daemon.start(buttons(a={"once": True, "on_reject": FOREVER}))
    assert [client.trigger("a") for _ in range(4)] == ["accepted", "once", "once", "once"]
    pid = sleeper(daemon)
    assert environment(pid)["DEBOUNCED_REASON"] == "once"
    assert not client.button("a")["actions"][0].get("work")
    assert children(daemon.process.pid) == [pid]

"""Work lasts until its process group is empty."""

import ctypes
import os
import signal

import pytest

from support.examples import lines
from support.processes import children, is_running
from support.program import buttons, write

PR_SET_CHILD_SUBREAPER = 36


def slow_job(folder, on_sigterm="sleep 1; note end; exit"):
    """A command line whose shell dies of SIGTERM at once, and the ledger of its job."""
    ledger = folder / "ledger"
    script = f"""
        note() {{ echo $1 $$ $(date +%s%N) >>{ledger}; }}
        trap '{on_sigterm}' TERM
        note start
        for _ in $(seq 300); do sleep 0.1; done
    """
    # Without a second command, some shells would replace themselves with the job.
    return f"sh {write(folder / 'job', script)}; true", ledger


def assert_one_after_the_other(ledger):
    words, pids, times = zip(*(line.split() for line in lines(ledger, 3)[:3]), strict=True)
    assert words == ("start", "end", "start")
    assert pids[0] == pids[1] != pids[2]
    assert int(times[1]) <= int(times[2])


@pytest.fixture
def without_init():
    """Orphans come to this process, which leaves them as zombies until the test is over."""
    prctl = ctypes.CDLL(None).prctl
    before = set(children(os.getpid()))
    assert prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
    yield
    prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
    for pid in set(children(os.getpid())) - before:
        if not is_running(pid):
            os.waitpid(pid, 0)


def test_a_restart_waits_for_the_job_behind_the_shell(daemon, folder):
    run, ledger = slow_job(folder)
    client = daemon.start(buttons(a={"run": run, "while_busy": "restart"}))
    client.trigger("a")
    lines(ledger, 1)
    assert client.trigger("a") == "accepted"
    assert_one_after_the_other(ledger)


def test_the_queue_waits_for_a_job_that_timed_out(daemon, folder):
    run, ledger = slow_job(folder)
    client = daemon.start(buttons(a={"run": run, "while_busy": "queue", "timeout": "1s"}))
    client.ok("subscribe")
    assert [client.trigger("a"), client.trigger("a")] == ["accepted"] * 2
    assert_one_after_the_other(ledger)
    assert client.event("finished")["outcome"] == "timeout"


def test_a_reset_is_answered_once_the_job_has_ended(daemon, folder):
    run, ledger = slow_job(folder)
    client = daemon.start(buttons(a={"run": run}))
    client.trigger("a")
    lines(ledger, 1)
    client.ok("reset", button="a")
    assert client.trigger("a") == "accepted"
    assert_one_after_the_other(ledger)


def test_a_job_that_ignores_sigterm_is_killed_before_its_work_ends(daemon, folder):
    run, ledger = slow_job(folder, on_sigterm="")
    client = daemon.start(buttons(a={"run": run}))
    client.ok("subscribe")
    client.trigger("a")
    pid = lines(ledger, 1)[0].split()[1]
    client.ok("reset", button="a")
    assert client.event("finished")["duration_ms"] >= 2000
    assert not is_running(pid)


def test_a_zombie_that_nobody_reaps_does_not_keep_the_button_busy(without_init, daemon, folder):
    run, ledger = slow_job(folder)
    client = daemon.start(buttons(a={"run": run, "while_busy": "restart"}))
    client.trigger("a")
    pid = int(lines(ledger, 1)[0].split()[1])
    client.trigger("a")
    assert_one_after_the_other(ledger)
    assert pid in children(os.getpid()) and not is_running(pid)


def test_a_job_in_the_background_does_not_escape_its_timeout(daemon, folder):
    client = daemon.start(buttons(a={"run": f"sleep 600 & echo $! >{folder}/pid", "timeout": "500ms"}))
    client.ok("subscribe")
    client.trigger("a")
    assert client.event("finished")["outcome"] == "timeout"
    assert not is_running(int(lines(folder / "pid", 1)[0]))


def test_a_job_in_the_background_blocks_its_button_across_a_crash(daemon, folder):
    config = buttons(a={"run": f"sleep 600 & echo $! >{folder}/pid"})
    daemon.start(config).trigger("a")
    pid = int(lines(folder / "pid", 1)[0])
    daemon.wait_for_log("exit status 0")
    daemon.stop(signal.SIGKILL)
    client = daemon.start(config)
    client.ok("subscribe")
    assert client.trigger("a") == "busy"
    os.kill(pid, signal.SIGKILL)
    assert client.event("finished")["outcome"] == "interrupted"
    assert client.trigger("a") == "accepted"
    client.ok("reset", button="a")

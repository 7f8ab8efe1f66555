"""Commands that misbehave, and a shutdown in the middle of them."""

import os
import signal

from support.examples import lines
from support.faults import run_to_end
from support.processes import is_running
from support.program import write
from support.recovery import Subject, keyed
from support.wait import wait_for


def test_commands_that_hang_stop_or_ignore_sigterm_time_out_and_leave_nothing(daemon, folder):
    pids = folder / "pids"
    scripts = {
        "hangs": f"echo $$ >>{pids}; exec sleep 600",
        "stops": f"echo $$ >>{pids}; kill -STOP $$",
        "closes_its_output": f"echo $$ >>{pids}; exec sleep 600 >&- 2>&-",
        "ignores": f"trap '' TERM; echo $$ >>{pids}; exec sleep 600",
        "its_child_ignores": f"(trap '' TERM; exec sleep 600) & echo $! >>{pids}; wait",
        "floods": f"echo $$ >>{pids}; exec yes",
    }
    subject = Subject(daemon, keyed(**{name: {"run": run, "timeout": "500ms"} for name, run in scripts.items()}))
    subject.client.ok("subscribe", events=["finished"])
    for name in scripts:
        assert subject.client.trigger(name) == "accepted"
    for name in scripts:
        assert subject.client.event(button=name)["outcome"] == "timeout"
    wait_for(lambda: not any(map(is_running, pids.read_text().split())), "every process to end")
    subject.assert_recovered()


def test_children_left_holding_the_pipe_cost_no_descriptor_and_may_go_on_writing(daemon, folder):
    pids, survivors = folder / "pids", folder / "survivors"
    child = f"trap 'head -c 200000 /dev/zero && echo >>{survivors}; exit' USR1; echo $$ >>{pids}"
    script = write(folder / "child", f"{child}; for _ in $(seq 300); do sleep 0.1; done")
    subject = Subject(daemon, keyed(leaves={"run": f"setsid sh {script} &"}))
    subject.client.ok("subscribe", events=["finished"])
    for _ in range(10):
        assert run_to_end(subject.client, "leaves")["outcome"] == "ok"
    try:
        subject.assert_recovered()
    finally:
        for pid in lines(pids, 10):
            os.kill(int(pid), signal.SIGUSR1)
    lines(survivors, 10)


def test_sigterm_cancels_commands_after_their_time_and_kills_what_ignores_it(daemon, folder):
    pids, warned = folder / "pids", folder / "warned"
    buttons = keyed(
        polite={"run": f"trap 'echo >{warned}; exit' TERM; sleep 600 & echo $! >>{pids}; wait"},
        stubborn={"run": f"trap '' TERM; echo $$ >>{pids}; exec sleep 600", "while_busy": "queue"},
        pay={"ack": "forever", "once": True},
    )
    client = Subject(daemon, buttons).client
    client.ok("subscribe", ack=True)
    accepted = [client.ok("trigger", button=name)["seq"] for name in ("polite", "stubborn", "stubborn", "pay")]
    lines(pids, 2)
    assert daemon.stop() == 0
    assert [client.event("finished", of=seq)["outcome"] for seq in accepted[:3]] == ["cancelled"] * 3
    assert warned.exists()
    assert [is_running(pid) for pid in lines(pids, 2)] == [False, False]

    subject = Subject(daemon, buttons)
    assert subject.client.trigger("pay") == "once"
    subject.client.ok("done", of=accepted[3])
    subject.assert_recovered()

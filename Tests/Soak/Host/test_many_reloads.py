"""Reloads while a client triggers commands as fast as they end."""

from contextlib import closing

from support.client import Client
from support.faults import in_background, reload_good_and_bad, run_to_end, scaled
from support.recovery import Subject, keyed


def test_reloads_lose_no_verdict_and_keep_work_and_state(daemon):
    subject = Subject(daemon, keyed(quick={"run": ["true"]}, slow={"run": ["sleep", "600"]}, off={}))
    subject.client.trigger("slow")
    subject.client.ok("disable", button="off")
    with closing(Client(daemon.socket)) as client:
        client.ok("subscribe", events=["finished"])

        def work():
            assert run_to_end(client, "quick")["outcome"] == "ok"
            assert [client.trigger("slow"), client.trigger("off")] == ["busy", "disabled"]

        with in_background(work):
            reload_good_and_bad(subject, subject.client, scaled(1000))
    subject.client.ok("reset", button="slow")
    subject.assert_recovered()


def test_reloads_that_rename_a_busy_button_leave_nothing_of_the_old_ones(daemon):
    subject = Subject(daemon)
    for index in range(scaled(1000)):
        name = f"b{index}"
        daemon.config.write_text(subject.config(**keyed(**{name: {"run": ["true"], "group": name, "cooldown": "1d"}})))
        subject.client.ok("reload")
        subject.client.ok("trigger", button=name, force=True)
    subject.assert_recovered()

"""EMFILE: no spin, and recovery when descriptors return."""

import resource
from contextlib import closing

from support.client import Client
from support.faults import assert_no_spin, no_descriptors, run_to_end
from support.recovery import Subject, keyed


def test_a_new_client_waits_and_an_old_one_is_served(daemon):
    subject = Subject(daemon, keyed(a={}))
    with no_descriptors(subject.pid):
        waiting = Client(daemon.socket)
        daemon.wait_for_log("Too many open files")
        assert_no_spin(subject, 1)
        assert subject.client.trigger("a") == "accepted"
    with closing(waiting):
        waiting.ok("status")
    assert daemon.log().count("accept a client") == 1
    subject.assert_recovered()


def test_a_command_and_a_reload_fail_and_say_why(daemon):
    subject = Subject(daemon)
    subject.client.ok("subscribe", events=["finished"])
    with no_descriptors(subject.pid):
        assert run_to_end(subject.client, "probe")["outcome"] == "failed"
        daemon.wait_for_log("Too many open files")
        assert "Too many open files" in subject.client.request("reload")["message"]
    subject.client.ok("reload")
    subject.assert_recovered()


def test_state_that_could_not_be_written_is_on_disk_after_a_clean_stop(daemon):
    subject = Subject(daemon, keyed(a={}))
    with no_descriptors(subject.pid):
        subject.client.ok("disable", button="a")
        daemon.wait_for_log("will not survive a restart")
    subject.assert_recovered()
    assert daemon.stop() == 0
    assert daemon.start(subject.config()).trigger("a") == "disabled"


def test_sigterm_still_stops_the_daemon(daemon):
    subject = Subject(daemon, keyed(slow={"run": ["sleep", "600"]}))
    subject.client.ok("subscribe", events=["finished"])
    subject.client.trigger("slow")
    resource.prlimit(subject.pid, resource.RLIMIT_NOFILE, (3, 3))
    assert daemon.stop() == 0
    assert subject.client.event(button="slow")["outcome"] == "cancelled"

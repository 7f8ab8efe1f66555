"""`trigger`, `status`, `enable`, `disable` and `reset`."""

from support.program import buttons, summary


def test_a_trigger_is_answered_with_its_verdict(daemon):
    client = daemon.start(buttons(a={"cooldown": "1h"}, slow={"settle": "1h"}))
    accepted, rejected = (client.ok("trigger", button="a") for _ in range(2))
    assert (accepted["verdict"], accepted["button"], accepted["action"]) == ("accepted", "a", "press")
    assert (rejected["verdict"], rejected["reason"]) == ("rejected", "cooldown")
    assert 3_000_000 < rejected["remaining_ms"] <= 3_600_000
    assert client.trigger("slow") == "waiting"


def test_a_trigger_means_the_first_action_unless_it_names_one(daemon):
    client = daemon.start(buttons(a={"actions": {"print": {"once": True}, "count": {"once": True}}}))
    assert client.ok("trigger", button="a")["action"] == "print"
    assert client.trigger("a", action="count") == "accepted"
    assert client.trigger("a", action="print") == "once"


def test_force_skips_every_guard_but_disabled(daemon):
    client = daemon.start(buttons(a={"once": True, "cooldown": "1h"}))
    client.trigger("a")
    client.ok("lock", button="a")
    assert client.trigger("a", force=True) == "accepted"
    client.ok("disable", button="a")
    assert client.trigger("a", force=True) == "disabled"


def test_status_has_counts_blockers_uses_left_and_recent_events(daemon):
    client = daemon.start(buttons(a={"group": "g", "cooldown": "1h", "limit": 3}, b={"group": "g"}))
    for button in "aaab":
        client.trigger(button)
    status = client.ok("status")
    a, b = status["buttons"]
    assert (a["ready"], a["reason"], a["counts"]) == (False, "cooldown", {"accepted": 1, "rejected": {"cooldown": 2}})
    assert a["actions"][0]["uses_left"] == 2
    assert a["actions"][0]["remaining_ms"] > 3_000_000
    assert (b["actions"][0]["reason"], b["actions"][0]["blocker"]) == ("sibling", "a")
    assert (status["recent"][-1]["button"], status["recent"][-1]["seq"]) == ("b", status["seq"])


def test_disable_and_enable_reach_a_button_or_its_whole_group(daemon):
    client = daemon.start(buttons(a={"group": "g"}, b={"group": "g"}, c={}))
    client.ok("disable", group="g")
    assert [client.trigger(button) for button in "abc"] == ["disabled", "disabled", "accepted"]
    client.ok("enable", button="b")
    assert [client.trigger(button) for button in "ab"] == ["disabled", "accepted"]


def test_enable_overrides_the_configuration(daemon):
    client = daemon.start(buttons(a={"enabled": False}))
    client.ok("enable", button="a")
    assert client.trigger("a") == "accepted"


def test_disable_cancels_what_waits_but_not_what_runs(daemon):
    client = daemon.start(buttons(a={"run": ["sleep", "600"], "while_busy": "queue"}, b={"settle": "1h"}))
    client.ok("subscribe")
    running, queued = (client.ok("trigger", button="a")["seq"] for _ in range(2))
    client.ok("disable", button="a")
    assert client.event("finished", of=queued)["outcome"] == "cancelled"
    assert client.button("a")["actions"][0]["work"] == [running]

    client.trigger("b")
    client.ok("disable", button="b")
    assert summary(client.verdicts(1, button="b")) == [("b", "cancelled")]


def test_reset_clears_once_limit_timers_timed_locks_and_work(daemon):
    client = daemon.start(buttons(a={"once": True, "limit": 1, "cooldown": "1h", "run": ["sleep", "600"]}))
    client.ok("subscribe")
    client.trigger("a")
    client.ok("lock", button="a", for_ms=3_600_000)
    client.ok("reset", button="a")
    assert client.trigger("a") == "accepted"
    assert client.event("finished")["outcome"] == "cancelled"


def test_reset_does_not_enable(daemon):
    client = daemon.start(buttons(a={}))
    client.ok("disable", button="a")
    client.ok("reset", button="a")
    assert client.trigger("a") == "disabled"

import signal

from support.program import buttons

BAD = "buttons:\n  a: {key: KEY_F13, cooldwn: 1s}\n"


def test_a_reload_adds_changes_and_removes_buttons(daemon):
    client = daemon.start(buttons(changed={}, removed={}))
    client.ok("subscribe")
    daemon.config.write_text(buttons(changed={"once": True}, added={}))
    client.ok("reload")
    assert client.event("reload")["ok"] is True
    assert [client.trigger(button) for button in ("added", "changed", "changed")] == ["accepted", "accepted", "once"]
    assert client.error("trigger", button="removed") == "not-found"


def test_unchanged_buttons_keep_their_timers_work_and_listeners_though_their_lines_moved(daemon):
    kept = {"cool": {"key": "KEY_F21", "cooldown": "1h"}, "pay": {"key": "KEY_F22", "ack": "forever"}}
    app = daemon.start(buttons(**kept))
    app.ok("subscribe", ack=True, buttons=["pay"])
    app.trigger("cool")
    seq = app.ok("trigger", button="pay")["seq"]

    daemon.config.write_text(buttons(added={}, **kept))
    app.ok("reload")
    assert [app.trigger("cool"), app.trigger("pay")] == ["cooldown", "busy"]
    app.ok("done", of=seq)
    assert app.event("finished", of=seq)["outcome"] == "ok"


def test_a_reload_never_enables_a_button_that_a_request_disabled(daemon):
    client = daemon.start(buttons(a={}))
    client.ok("disable", button="a")
    daemon.config.write_text(buttons(a={"enabled": True, "cooldown": "1s"}))
    client.ok("reload")
    assert client.trigger("a") == "disabled"


def test_a_bad_file_is_refused_with_its_place_and_changes_nothing(daemon):
    client = daemon.start(buttons(a={"once": True}))
    client.ok("subscribe")
    client.trigger("a")
    daemon.config.write_text(BAD)
    reply = client.request("reload")
    assert reply["error"] == "bad-config"
    assert f"{daemon.config}:2:" in reply["message"]
    assert client.event("reload")["ok"] is False
    assert client.trigger("a") == "once"


def test_a_missing_file_changes_nothing(daemon):
    client = daemon.start(buttons(a={}))
    daemon.config.unlink()
    assert client.error("reload") == "bad-config"
    assert client.trigger("a") == "accepted"


def test_sighup_reloads_and_logs_a_failure(daemon):
    client = daemon.start(buttons(a={}))
    client.ok("subscribe")
    for config, ok in ((buttons(b={}), True), (BAD, False)):
        daemon.config.write_text(config)
        daemon.process.send_signal(signal.SIGHUP)
        assert client.event("reload")["ok"] is ok
    daemon.wait_for_log(f"{daemon.config}:2:")
    assert client.trigger("b") == "accepted"

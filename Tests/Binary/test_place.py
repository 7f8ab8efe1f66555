"""The `place` request, judged by which button the taps then go to."""

import pytest

from support.program import write
from support.touches import cells, sweeps, taps_given_to, touches
from support.wait import wait_for

CONFIG = """\
buttons:
  pay: {region: {x: 0%, y: 0%, width: 20%, height: 20%}, movable: true, guard: false, reveal: true}
  fixed: {region: {x: 80%, y: 0%, width: 20%, height: 20%}, guard: false, reveal: true}
  taps: {region: anywhere, guard: false, reveal: true}
"""
CONFIGURED = cells(0, 0, 20, 20)
CORNER = {"x": 0.6, "y": 0.8, "width": 0.4, "height": 0.2}
MIDDLE = {"x": 0.4, "y": 0.4, "width": 0.2, "height": 0.2}


@pytest.fixture
def client(daemon, folder):
    return daemon.start(CONFIG, "--input", write(folder / "sweeps.evemu", sweeps()))


def test_a_placed_button_takes_the_taps_there_and_no_others(daemon, client):
    assert taps_given_to(daemon, "pay") == CONFIGURED
    assert "placed" not in client.button("pay")
    client.ok("place", button="pay", region=CORNER)
    assert taps_given_to(daemon, "pay") == cells(60, 80, 100, 100)
    assert client.button("pay")["placed"] == pytest.approx(CORNER)


def test_a_hidden_buttons_taps_go_to_the_one_behind_it(daemon, client):
    client.ok("place", button="pay", region=None)
    assert taps_given_to(daemon, "taps") >= CONFIGURED
    assert client.button("pay")["placed"] is False


def test_a_placed_button_keeps_its_rank_in_the_file(daemon, client):
    client.ok("place", button="pay", region={"x": 0.9, "y": 0, "width": 0.1, "height": 1})
    assert taps_given_to(daemon, "fixed") == cells(80, 0, 90, 20)


@pytest.mark.parametrize(
    ("x", "y", "taken"), [(-0.2, -0.1, cells(0, 0, 20, 30)), (0.9, 0.8, cells(90, 80, 100, 100)), (0.2, 1.5, set())]
)
def test_a_rectangle_is_clipped_to_the_screen(daemon, client, x, y, taken):
    client.ok("place", button="pay", region={"x": x, "y": y, "width": 0.4, "height": 0.4})
    assert taps_given_to(daemon, "pay") == taken


def test_the_newest_placement_of_a_connected_client_holds(daemon, client):
    first, second = daemon.connect(), daemon.connect()
    first.ok("place", button="pay", region=CORNER)
    second.ok("place", button="pay", region=MIDDLE)
    assert taps_given_to(daemon, "pay") == cells(40, 40, 60, 60)
    second.close()
    wait_for(lambda: taps_given_to(daemon, "pay") == cells(60, 80, 100, 100), "the first placement")
    first.close()
    wait_for(lambda: taps_given_to(daemon, "pay") == CONFIGURED, "the configured rectangle")
    assert "placed" not in client.button("pay")


def test_a_placement_outlasts_a_reload_unless_the_button_is_no_longer_movable(daemon, client):
    client.ok("place", button="pay", region=CORNER)
    daemon.config.write_text(CONFIG + "  more: {key: KEY_A}\n")
    client.ok("reload")
    assert taps_given_to(daemon, "pay") == cells(60, 80, 100, 100)
    daemon.config.write_text(CONFIG.replace("movable: true, ", ""))
    client.ok("reload")
    assert taps_given_to(daemon, "pay") == CONFIGURED


def test_guards_and_work_go_on_when_a_button_moves(daemon):
    client = daemon.start(CONFIG.replace("movable: true, guard: false", "movable: true, ack: forever, cooldown: 1h"))
    client.ok("subscribe", ack=True)
    seq = client.ok("trigger", button="pay")["seq"]
    for region in (CORNER, None):
        client.ok("place", button="pay", region=region)
        assert client.trigger("pay") == "busy"
    client.ok("done", of=seq, ok=True)
    client.ok("place", button="pay", region=MIDDLE)
    assert client.trigger("pay") == "cooldown"


def test_a_press_under_way_stays_with_a_button_that_is_hidden(daemon, folder):
    config = CONFIG.replace("movable: true", "movable: true, actions: {go: {}, long: {gesture: hold, after: 2s}}")
    daemon.start(config, "--input", write(folder / "r.evemu", touches((0, 100, 100, 60_000))))
    client = daemon.subscribe_from_start()
    client.event("accepted", action="go")
    client.ok("place", button="pay", region=None)
    assert client.event("accepted")["action"] == "long"


def test_a_refused_request_moves_nothing(daemon, client):
    assert client.error("place", button="fixed", region=CORNER) == "denied"
    assert client.error("place", button="pya", region=CORNER) == "not-found"
    assert client.error("place", region=CORNER) == "bad-request"
    assert client.error("place", button="pay") == "bad-request"
    changes = {"x": "60%"}, {"y": None}, {"width": -0.1}, {"height": True}, {"width": 400}
    for region in ("anywhere", [0, 0, 1, 1], {}, {"x": 0, "y": 0, "width": 1}, *(CORNER | each for each in changes)):
        assert client.error("place", button="pay", region=region) == "bad-request", region
    assert taps_given_to(daemon, "pay") == CONFIGURED


def test_why_says_that_a_client_has_hidden_or_moved_the_button(daemon):
    client = daemon.start(CONFIG)
    assert "client" not in daemon.cli("why", "pay").stdout
    for region in (None, CORNER):
        client.ok("place", button="pay", region=region)
        assert "client" in daemon.cli("why", "pay").stdout

"""stuck, idle and trial in a running daemon, and what `check`, `why`, `status` and the metrics say of them."""

import subprocess

import pytest

from support import evemu
from support.evemu import KEY_F13, event_line
from support.examples import lines, needs
from support.program import debounced, write
from support.stream import EV_KEY, EV_SYN
from support.touches import touches

SYN_DROPPED = 3
RECTANGLE = "region: {x: 0%, y: 0%, width: 50%, height: 50%}"


def held_key(folder, seconds, code=KEY_F13):
    edges = ((0.01, 1), (seconds, 0))
    frames = [event_line(when, EV_KEY, code, value) + event_line(when, EV_SYN, 0, 0) for when, value in edges]
    return write(folder / "held.evemu", evemu.keyboard() + "".join(frames) + event_line(600, EV_SYN, 0, 0))


def stuck(settings="after: 100ms"):
    return f"devices:\n  board:\n    stuck: {{{settings}}}\nbuttons:\n  a: {{key: KEY_F13}}\n  b: {{key: KEY_F14}}\n"


def metrics(daemon):
    return daemon.cli("status", "--prometheus").stdout.splitlines()


def warnings(folder, config):
    said = debounced("check", "--config", write(folder / "c.yaml", config)).stderr
    return [line for line in said.splitlines() if "warning" in line and "matches no" not in line]


def test_a_stuck_key_shows_in_status_why_and_the_metrics(daemon, folder):
    client = daemon.start(stuck(), "--input", held_key(folder, 500))
    event = daemon.subscribe_from_start().event("stuck")
    assert (event["device"], event["button"], event["down"]) == ("board", "a", True)
    assert client.ok("status")["devices"][0]["stuck"] == 1
    assert client.button("a")["stuck"] is True and "stuck" not in client.button("b")
    assert "stuck" in daemon.cli("status").stdout
    assert "stuck" in daemon.cli("why", "a").stdout and "stuck" not in daemon.cli("why", "b").stdout
    assert set(metrics(daemon)) >= {
        'debounced_stuck{device="board"} 1',
        'debounced_button_stuck{button="a"} 1',
        'debounced_button_stuck{button="b"} 0',
    }


def test_a_key_that_has_come_up_is_no_longer_shown_as_stuck(daemon, folder):
    client = daemon.start(stuck(), "--input", held_key(folder, 0.3))
    daemon.subscribe_from_start().event("stuck", down=False)
    assert client.ok("status")["devices"][0]["stuck"] == 0
    assert "stuck" not in client.button("a")
    assert {'debounced_stuck{device="board"} 0', 'debounced_button_stuck{button="a"} 0'} <= set(metrics(daemon))


def test_a_stuck_key_that_no_button_maps_is_not_given_away(daemon, folder):
    daemon.start(stuck(), "--input", held_key(folder, 500, code=30))
    assert not {"button", "key"} & daemon.subscribe_from_start().event("stuck").keys()
    assert "KEY_A" not in daemon.log() + daemon.cli("status", "--json").stdout


def test_stuck_runs_its_command_once_with_its_options(daemon, folder):
    command = "run: 'echo $DEBOUNCED_DEVICE $DEBOUNCED_BUTTON $WHO >>said'"
    config = stuck(f"after: 100ms, {command}, env: {{WHO: staff}}, directory: {folder}")
    daemon.start(config, "--input", held_key(folder, 1))
    daemon.subscribe_from_start().event("stuck", down=False)
    assert lines(folder / "said", 1) == ["board a staff"]


def test_idle_announces_itself_changes_the_scene_and_runs_its_command(daemon, folder):
    rule = f"after: 100ms, scenes: [order], set_scene: home, run: 'echo $WHO >>said', directory: {folder}"
    config = f"initial_scene: home\nidle: [{{{rule}, env: {{WHO: nobody}}}}]\n"
    config += "buttons: {a: {key: KEY_F14, set_scene: order}}"
    client = daemon.start(config, "--input", held_key(folder, 0.02))
    client.ok("subscribe", events=["idle", "scene"])
    for visits in (1, 2):
        client.ok("scene", scene="order")
        events = [client.event() for _ in range(3)]
        assert [(e["event"], e["scene"]) for e in events] == [("scene", "order"), ("idle", "order"), ("scene", "home")]
        assert lines(folder / "said", visits) == ["nobody"] * visits


def test_the_timeout_of_idle_ends_its_command(daemon, folder):
    script = f"trap 'echo ended >{folder}/said' TERM; sleep 600 & wait"
    daemon.start(f'idle: [{{after: 50ms, timeout: 1s, run: "{script}"}}]', "--input", held_key(folder, 0.02))
    assert lines(folder / "said", 1) == ["ended"]


def test_replay_runs_the_command_of_neither(folder):
    run = f"run: [touch, {folder}/ran]"
    config = write(folder / "c.yaml", stuck(f"after: 1s, {run}") + f"idle: [{{after: 5s, {run}}}]")
    table = debounced("replay", "--config", config, held_key(folder, 3)).stdout
    assert "stuck" in table and "idle" in table
    assert not (folder / "ran").exists()


def test_a_trial_counts_what_a_filter_would_withhold(daemon, folder):
    config = "devices: {screen: {access: trial}}\nbuttons: {taps: {region: anywhere}}"
    recording = write(folder / "r.evemu", touches((0, 500, 500, 450), (550, 500, 500, 40)))
    client = daemon.start(config, "--input", recording)
    daemon.subscribe_from_start().verdicts(2)
    assert 'debounced_rejected_total{button="taps",reason="cooldown"} 1' in metrics(daemon)
    assert client.ok("status")["recent"][-1]["reason"] == "cooldown"


def test_status_names_a_trial(daemon, folder):
    client = daemon.start("devices: {board: {access: trial}}", "--input", held_key(folder, 500))
    assert client.ok("status")["devices"][0]["access"] == "trial"


def test_why_names_entry_wait_and_its_line(daemon):
    client = daemon.start("buttons:\n  a:\n    key: KEY_A\n    scenes: [order]\n    entry_wait: 1h\n")
    client.ok("scene", scene="order")
    assert f"entry_wait: 1h is set at {daemon.config}:5" in daemon.cli("why", "a").stdout


@needs("promtool")
def test_lost_events_are_counted_and_the_metrics_pass_promtool(daemon, folder):
    losses = [event_line(when, EV_SYN, code, 0) for when in (0.01, 0.02) for code in (SYN_DROPPED, 0)]
    click = [event_line(0.05, EV_KEY, KEY_F13, 1), event_line(0.05, EV_SYN, 0, 0), event_line(600, EV_SYN, 0, 0)]
    client = daemon.start(stuck(), "--input", write(folder / "r.evemu", evemu.keyboard() + "".join(losses + click)))
    daemon.subscribe_from_start().event("stuck")
    assert client.ok("status")["devices"][0]["dropped"] == 2
    assert 'debounced_dropped_total{device="board"} 2' in metrics(daemon)
    subprocess.run(["promtool", "check", "metrics"], input="\n".join(metrics(daemon)) + "\n", text=True, check=True)


def test_a_radius_in_mm_on_a_panel_with_no_resolution_is_warned_of(daemon, folder):
    config = "buttons: {taps: {region: anywhere, radius: 5mm}}"
    recording = write(folder / "r.evemu", touches((0, 500, 500, 40)))
    assert "resolution" in debounced("replay", "--config", write(folder / "c.yaml", config), recording).stderr
    daemon.start(config, "--input", recording)
    daemon.wait_for_log("the recording has ended")
    assert "resolution" in daemon.log()


@pytest.mark.parametrize(("access", "is_warned"), [("filter", True), ("trial", True), ("observe", False)])
def test_check_warns_of_a_settle_that_delays_a_filtered_press(folder, access, is_warned):
    config = f"devices: {{screen: {{access: {access}}}}}\nbuttons:\n"
    config += f"  a: {{{RECTANGLE}, actions: {{click: {{}}, report: {{settle: 60s}}}}}}\n"
    found = [line for line in warnings(folder, config) if "settle" in line]
    assert ["c.yaml:3:" in line for line in found] == [True] * is_warned

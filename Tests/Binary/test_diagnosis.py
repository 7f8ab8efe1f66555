"""why, tune, map, metrics, and the files that check reads."""

import json
import shutil
import subprocess
from datetime import datetime
from xml.etree import ElementTree

import pytest

from support.evemu import KEY_F13, keyboard
from support.program import RECORDINGS, ROOT, buttons, debounced, needs_recordings, write

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = 'a"<b>&\\\n\x1b[31m支付'
WHY = """\
defaults:
  cooldown: 1h
buttons:
  pay: {key: KEY_A, group: till}
  cancel: {key: KEY_B, group: till}
  spare: {key: KEY_C, enabled: false}
"""


def test_why_names_the_guard_its_line_and_the_last_verdicts(daemon):
    client = daemon.start(WHY)
    assert "pay is ready" in daemon.cli("why", "pay").stdout
    assert [client.trigger("pay") for _ in range(2)] == ["accepted", "cooldown"]
    said = daemon.cli("why", "pay").stdout
    assert "pay is blocked" in said and f"cooldown: 1h is set at {daemon.config}:2" in said
    assert "accepted" in said and "rejected" in said and "No device" in said
    assert f"group: till is set at {daemon.config}:5" in daemon.cli("why", "cancel").stdout
    assert f"enabled: false is set at {daemon.config}:6" in daemon.cli("why", "spare").stdout
    client.ok("disable", button="pay")
    assert "A request disabled it" in daemon.cli("why", "pay").stdout
    assert 'did you mean "pay"' in daemon.cli("why", "pya", status=1).stderr


def test_drop_ins_are_added_in_name_order_and_why_finds_them(daemon, folder):
    (folder / "config.d").mkdir()
    write(folder / "config.d/20-b.yaml", "buttons:\n  b: {key: KEY_B, once: true}\n")
    write(folder / "config.d/10-a.yaml", "buttons: {a: {key: KEY_A}}\n")
    write(folder / "config.d/30-c.yaml.bak", "not: read")
    client = daemon.start("buttons: {main: {key: KEY_M}}")
    assert [button["button"] for button in client.ok("status")["buttons"]] == ["main", "a", "b"]
    client.trigger("b")
    assert "config.d/20-b.yaml:2" in daemon.cli("why", "b").stdout


def test_two_files_may_repeat_a_device_but_not_disagree_on_it(folder):
    (folder / "config.d").mkdir()
    config = write(folder / "config.yaml", "devices: {d: {name: Pad}}")
    write(folder / "config.d/more.yaml", "devices: {d: {name: Pad}}")
    debounced("check", "--config", config)
    write(folder / "config.d/more.yaml", "devices: {d: {name: Pedal}}")
    said = debounced("check", "--config", config, status=2).stderr
    assert "more.yaml:1:" in said and "config.yaml:1:" in said


@pytest.mark.parametrize("both", ["buttons: {a: {key: KEY_A}}", "defaults: {quiet: 1s}", "initial_scene: x"])
def test_what_two_files_both_set_is_an_error_that_names_both(folder, both):
    (folder / "config.d").mkdir()
    write(folder / "config.d/more.yaml", both)
    said = debounced("check", "--config", write(folder / "config.yaml", both), status=2).stderr
    assert "more.yaml:1:" in said and "config.yaml:1:" in said
    debounced("check", "--config", write(folder / "draft.yaml", both))


def test_check_warns_of_an_entry_that_matches_nothing_and_still_passes(folder):
    config = write(folder / "c.yaml", "devices:\n  ghost: {name: No such device}\n")
    assert 'c.yaml:2:3: warning: "ghost"' in debounced("check", "--config", config).stderr


def test_tune_suggests_from_the_gaps_and_says_when_there_are_too_few(folder):
    clicks = [(start + offset, KEY_F13) for start in (100, 2000, 4000) for offset in (0, 52, 240)]
    recording = write(folder / "r.evemu", keyboard(*clicks, (6000, KEY_F13 + 1)))
    found, other = json.loads(debounced("tune", "--json", recording).stdout)
    assert (found["input"], found["bounces"], found["chatter_ms"], found["cooldown_ms"]) == ("KEY_F13", 3, 20, 350)
    assert "chatter_ms" not in other
    said = debounced("tune", recording).stdout
    assert "chatter: 20ms" in said and "3 bounces of 12ms" in said and "###" in said and "Too little data" in said


@needs_recordings
def test_what_tune_suggests_for_real_fast_taps_leaves_no_two_in_a_row():
    (found,) = json.loads(debounced("tune", "--json", RECORDINGS / "mtb-atmel-maxtouch-fast-taps.evemu").stdout)
    assert (found["presses"], found["bounces"]) == (9, 0)
    assert 249 < found["cooldown_ms"] <= 500


def test_map_draws_each_region_and_tap(folder):
    region = {"x": "50%", "y": "50%", "width": "50%", "height": "50%"}
    config = write(folder / "c.yaml", json.dumps({"buttons": {AWKWARD: {"region": region}}}, ensure_ascii=False))
    picture = ElementTree.fromstring(debounced("map", "--config", config, ROOT / "examples/taps.evemu").stdout)
    assert any('a"<b>&' in text.text and "支付" in text.text for text in picture.iter(SVG + "text"))
    (area,) = (rect for rect in picture.iter(SVG + "rect") if rect.find(SVG + "title") is not None)
    *taps, _, _, _ = picture.iter(SVG + "g")
    assert {tap.get("class") for tap in taps} == {"accepted", "rejected", "unmapped"}
    for tap in taps:
        x, y = map(float, tap.get("transform").removeprefix("translate(").removesuffix(")").split())
        assert (x >= float(area.get("x")) and y >= float(area.get("y"))) == (tap.get("class") != "unmapped")


def test_map_draws_a_tap_once_though_it_has_a_release(folder):
    def taps(actions):
        config = write(folder / "c.yaml", f"buttons: {{a: {{region: anywhere, actions: {{{actions}}}}}}}")
        return debounced("map", "--config", config, ROOT / "examples/taps.evemu").stdout

    assert taps("down: {gesture: press}, up: {gesture: release}") == taps("down: {gesture: press}")


@pytest.mark.parametrize("command", ["map", "replay"])
def test_output_spares_the_configuration(folder, command):
    text = "devices: {screen: {kind: touchscreen, access: filter}}"
    config = write(folder / "c.yaml", text)
    result = debounced(command, "--config", config, "--output", config, ROOT / "examples/taps.evemu", status=2)
    assert "would overwrite" in result.stderr
    assert config.read_text() == text


def test_why_gives_the_local_time_of_a_verdict(daemon):
    client = daemon.start(buttons(a={}))
    client.trigger("a")
    moment = datetime.fromisoformat(client.ok("status", button="a")["recent"][0]["time"]).astimezone()
    assert moment.strftime("%H:%M:%S.%f")[:-3] in daemon.cli("why", "a").stdout


def test_why_tells_of_a_failed_command_until_one_succeeds(daemon, folder):
    client = daemon.start(buttons(a={"run": f"test -e {folder}/paper || exit 3"}, b={"run": "true"}))
    client.ok("subscribe", events=["finished"])

    def why_after_running(name):
        assert client.trigger(name) == "accepted"
        client.event("finished")
        return daemon.cli("why", "a").stdout

    assert "with the outcome failed and exit status 3." in why_after_running("a")
    assert "exit status 3." in why_after_running("b")
    assert client.ok("status", button="a")["last_finished"]["exit"] == 3
    (folder / "paper").touch()
    assert "last work" not in why_after_running("a")


def test_the_map_in_the_readme_is_what_map_draws():
    drawn = debounced("map", "--config", ROOT / "examples/rectangles.yaml", ROOT / "examples/taps.evemu").stdout
    assert drawn == (ROOT / "docs/map.svg").read_text()


@pytest.mark.skipif(not shutil.which("promtool"), reason="promtool is not installed")
def test_the_metrics_count_chatter_and_pass_promtool(daemon, folder):
    recording = write(folder / "r.evemu", keyboard((10, KEY_F13), (55, KEY_F13)))
    daemon.start(buttons(**{AWKWARD: {"limit": 3}, "idle": {}}), "--input", recording)
    daemon.wait_for_log("the recording has ended")
    metrics = daemon.cli("status", "--prometheus").stdout
    assert r'debounced_rejected_total{button="a\"<b>&\\\n\\u{1b}[31m支付",reason="chatter"} 1' in metrics
    assert 'debounced_rejected_total{button="idle",reason="chatter"} 0' in metrics
    subprocess.run(["promtool", "check", "metrics"], input=metrics, text=True, check=True)


def test_a_name_cannot_drive_the_terminal_or_forge_a_log_line(daemon):
    client = daemon.start(buttons(**{AWKWARD: {"run": ["true"]}}))
    assert client.ok("trigger", button=AWKWARD)["button"] == AWKWARD
    daemon.wait_for_log("exit status 0")
    for said in (daemon.log(), daemon.cli("status").stdout, daemon.cli("why", AWKWARD).stdout):
        assert "\x1b" not in said and r"\u{a}\u{1b}[31m支付" in said

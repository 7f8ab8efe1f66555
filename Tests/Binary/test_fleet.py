"""What someone with many kiosks reads: the metrics, the alert rules, `check`, and the history's answers."""

import json
import os
import pty
import re
import subprocess

import pytest
import yaml

from support.evemu import KEY_F13, keyboard
from support.examples import EXAMPLES, needs, verify_unit
from support.libinput_record import record, touchscreen
from support.past import Past
from support.program import BINARY, buttons, debounced, run, write

ALERTS = EXAMPLES / "fleet/alerts.yml"
HEALTHY = 'debounced_state_failing{{instance="k"}} {}', 'debounced_history_failing{instance="k"} 0'
HEALTHY += 'debounced_state_lost{instance="k"} 0', 'debounced_state_in_ram{instance="k"} 0'


def metrics(daemon):
    return [line for line in daemon.cli("status", "--prometheus").stdout.splitlines() if not line.startswith("#")]


def checked(config, *options, status=0):
    return json.loads(debounced("check", "--json", "--config", config, *options, status=status).stdout)


def test_the_metrics_tell_the_access_the_configuration_and_a_failed_reload(daemon, folder):
    config = "devices: {pad: {access: trial}}\nbuttons: {a: {key: F13}}"
    options = "--input", write(folder / "keys.evemu", keyboard((10, KEY_F13)))
    daemon.start(config, *options)
    loaded = f'debounced_config_info{{hash="{checked(daemon.config)["hash"]}"}} 1'
    assert {'debounced_device_access{device="pad",access="trial"} 1', loaded} <= set(metrics(daemon))
    assert "debounced_reload_failed 0" in metrics(daemon)
    daemon.config.write_text("nonsense: 1")
    daemon.cli("reload", status=2)
    assert {"debounced_reload_failed 1", "debounced_config_last_good 0", loaded} <= set(metrics(daemon))
    daemon.stop()
    daemon.start("nonsense: 1", *options)
    assert {"debounced_reload_failed 1", "debounced_config_last_good 1", loaded} <= set(metrics(daemon))
    daemon.config.write_text(config.replace("trial", "filter"))
    daemon.cli("reload")
    now = set(metrics(daemon))
    assert {'debounced_device_access{device="pad",access="filter"} 1', "debounced_config_last_good 0"} <= now
    assert loaded not in now


def test_a_refusal_is_json_too_and_why_blames_no_old_verdict_on_a_new_setting(daemon):
    daemon.start("buttons: {pay: {key: F13, cooldown: 1h}}")
    daemon.cli("trigger", "pay")
    daemon.cli("trigger", "pay", status=1)
    write(daemon.config, "buttons: {pay: {key: F13, coldown: 2h}}")
    assert json.loads(daemon.cli("reload", "--json", status=2).stdout)["error"] == "bad-config"
    write(daemon.config, "buttons: {pay: {key: F13, cooldown: 2h}}")
    daemon.cli("reload")
    (row,) = (line for line in daemon.cli("why", "pay").stdout.splitlines() if "rejected" in line)
    assert row.endswith("before the last edit")


def test_a_series_is_there_only_if_it_can_count(daemon):
    daemon.start(buttons(plain={}, prize={"once": True, "run": "true"}))
    text = "\n".join(metrics(daemon))
    assert re.findall(r'button="(\w+)",reason="once"', text) == ["prize"]
    assert re.findall(r'failed_total{button="(\w+)"', text) == ["prize"]
    assert 'reason="partial"' not in text and "button_stuck" not in text


@needs("promtool")
@pytest.mark.parametrize(
    ("alert", "minutes", "well", "unwell"),
    [
        ("Down", 20, ['debounced_info{instance="k"} 1'], ['debounced_info{instance="k"} 1 stale']),
        ("Down", 20, [], ['node_textfile_mtime_seconds{instance="k",file="/var/debounced.prom"} 0']),
        ("DeviceMissing", 6, ["debounced_devices 1"], ["debounced_devices 0"]),
        ("StillOnTrial", 10100, *([f'debounced_device_access{{access="{way}"}} 1'] for way in ("filter", "trial"))),
        ("ConfigurationWrong", 1, ["debounced_reload_failed 0"], ["debounced_reload_failed 1"]),
        ("NoButtons", 6, ["debounced_info 1", "debounced_button_ready 1"], ["debounced_info 1"]),
        (
            "ConfigurationsDiffer",
            1500,
            *(
                [f'debounced_config_info{{instance="{at}",hash="{h}"}} 1' for at, h in enumerate(hs)]
                for hs in ("aa", "ab")
            ),
        ),
        ("StorageFailing", 6, *([HEALTHY[0].format(value), *HEALTHY[1:]] for value in (0, 1))),
        ("WorkFailing", 10, ["debounced_failed_total 7"], ["debounced_failed_total 0+1"]),
        ("InputStuck", 11, ["debounced_stuck 0"], ["debounced_stuck 1"]),
        ("ControlsUnseen", 11, ["debounced_controls_seen 1"], ["debounced_controls_seen 0"]),
        ("ControlMissing", 1500, [], ["debounced_control_unseen 1"]),
        (
            "SwitchWearing",
            100,
            *(['debounced_rejected_total{reason="chatter"} 0+1', f"debounced_accepted_total 0+{n}"] for n in (9, 2)),
        ),
    ],
)
def test_each_alert_fires_only_when_it_should(folder, alert, minutes, well, unwell):
    def case(samples, count):
        series = [sample.split(" ", 1) for sample in samples]
        query = f'count(ALERTS{{alertname="Debounced{alert}",alertstate="firing"}}) or vector(0)'
        return {
            "interval": "1m",
            "input_series": [{"series": name, "values": v if " " in v else f"{v}x{minutes}"} for name, v in series],
            "promql_expr_test": [{"expr": query, "eval_time": f"{minutes}m", "exp_samples": [{"value": count}]}],
        }

    rule = [each for each in yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"] if each["alert"].endswith(alert)]
    rules = write(folder / "rule.yml", json.dumps({"groups": [{"name": "one", "rules": rule}]}))
    tests = {"rule_files": [str(rules)], "tests": [case(well, 0), case(unwell, 1)]}
    run("promtool", "test", "rules", write(folder / "test.yml", json.dumps(tests)))


@needs("promtool", "systemd-analyze")
def test_the_rules_name_only_metrics_that_exist_and_the_units_are_valid(daemon, folder):
    run("promtool", "check", "rules", ALERTS)
    config = "devices: {pad: {}}\nbuttons: {a: {key: F13, run: 'true'}, pay: {control: Pay}}"
    daemon.start(config, "--input", write(folder / "keys.evemu", keyboard((10, KEY_F13))))
    named = set(re.findall(r"debounced_\w+", ALERTS.read_text()))
    assert named <= {re.match(r"\w+", line)[0] for line in metrics(daemon)}
    for unit in (EXAMPLES / "fleet").glob("debounced-metrics.*"):
        verify_unit(unit)


def test_check_gives_its_findings_as_json_and_is_strict_on_request(folder):
    config = write(folder / "c.yaml", "buttons:\n  a: {key: F13, run: sudo reboot}\n")
    (warning,) = checked(config)["warnings"]
    assert (warning["file"], warning["line"]) == (str(config), 2) and "user: root" in warning["message"]
    assert checked(config, "--strict", status=2)["valid"] is True
    debounced("check", "--strict", "--config", write(config, "buttons: {a: {key: F13}}"))
    wrong = checked(write(config, "buttons:\n  a: {key: F13, coldown: 1s}\n"), status=2)
    assert wrong["valid"] is False and [error["line"] for error in wrong["errors"]] == [2]


@pytest.mark.parametrize(
    ("access", "delivered"), [("filter", [True, False, True]), ("trial", [True] * 3), ("exclusive", [False] * 3)]
)
def test_the_history_says_what_the_app_got_what_was_a_drag_and_under_which_configuration(
    daemon, folder, access, delivered
):
    screen = touchscreen().tap(50, 50, 100, 300).send(1000, (3, 0, 10), (3, 1, 10), (1, 0x14A, 1))
    for step in range(1, 9):
        screen.send(1000 + 10 * step, (3, 0, 10 + 3 * step))
    screen.send(1100, (1, 0x14A, 0))
    config = f"devices: {{s: {{access: {access}}}}}\nbuttons: {{pay: {{region: anywhere}}}}"
    daemon.start(config, "--input", record(folder, screen))
    daemon.subscribe_from_start().event("dragged")
    daemon.connect().ok("disable", button="pay")
    daemon.stop()
    history = "history", "--state-dir", daemon.state
    rows = list(map(json.loads, debounced(*history, "--json").stdout.splitlines()))
    assert [row["delivered"] for row in rows if row["event"] in ("accepted", "rejected")] == delivered
    table = debounced(*history).stdout
    assert table.count("the app got it") == sum(delivered) and table.count("became a drag") == 1
    assert table.count(f"under configuration {checked(daemon.config)['hash']}") == 1
    reported = json.loads(debounced("report", "--json", "--state-dir", daemon.state).stdout)["buttons"]
    assert sum(button["not_withheld"] for button in reported) == (access == "trial")
    assert "request" not in table and "request" in debounced(*history, "--requests").stdout


@pytest.mark.parametrize(("seconds", "count"), [(0.999, 0), (1, 1), (10, 1), (10.001, 0)])
def test_report_counts_repeats_of_1_to_10_s(folder, seconds, count):
    past = Past(folder)
    past.press("pay")
    past.wait(seconds=seconds)
    past.press("pay")
    findings = json.loads(past.ask("report", "--json").stdout)["findings"]
    assert len([each for each in findings if "within 1 to 10 s" in each]) == count


def test_report_names_the_button_that_has_gone_silent(folder):
    past = Past(folder)
    for hour in range(60):
        for button in ["coffee"] + ["tea"] * (hour < 30):
            past.press(button)
        past.wait(hours=1)
    findings = json.loads(past.ask("report", "--json", "--until", past.now.isoformat()).stdout)["findings"]
    assert [each.split(" since")[0] for each in findings] == ["tea: silent"]


def test_report_advises_no_guard_that_is_shorter_than_the_one_that_is_set(daemon, folder):
    presses = [(start + offset, KEY_F13) for start in range(10, 1500, 500) for offset in (0, 250)]
    config = "buttons: {pay: {key: F13, chatter: 80ms, cooldown: 8s}}"
    daemon.start(config, "--input", write(folder / "keys.evemu", keyboard(*presses)))
    daemon.subscribe_from_start().verdicts(len(presses))
    daemon.stop()
    (pay,) = json.loads(debounced("report", "--json", "--state-dir", daemon.state).stdout)["buttons"]
    assert (pay["advice"]["chatter_ms"], pay["advice"]["cooldown_ms"]) == (80, 8000)


def test_a_long_read_shows_its_progress_on_a_terminal(folder):
    past = Past(folder)
    for _ in range(5000):
        past.press("pay")
    past.save()
    ours, theirs = pty.openpty()
    command = [BINARY, "history", "--csv", "--state-dir", folder]
    # A slow reader makes the read a long one.
    subprocess.run(["bash", "-c", '"$@" | (sleep 1; cat)', "bash", *command], stdout=subprocess.DEVNULL, stderr=theirs)
    os.close(theirs)
    assert re.search(rb"\rReading the history: \d+%", os.read(ours, 4096))
    os.close(ours)

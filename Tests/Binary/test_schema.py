"""The schema for editors agrees with `check`, and the manual pages can be shown."""

import json
import re
import subprocess

import pytest

from support.examples import needs
from support.program import BINARY, ROOT, debounced, run, write
from support.wait import PATIENCE

jsonschema = pytest.importorskip("jsonschema")
yaml = pytest.importorskip("yaml")

SCHEMA = json.loads((ROOT / "share/config.schema.json").read_text())
# Each kind of mapping, and a configuration with a hole in one.
MAPPINGS = {
    "top": "{%s}",
    "device": "devices: {d: {%s}}",
    "axes": "devices: {d: {axes: {%s}}}",
    "wake": "devices: {d: {wake: {%s}}}",
    "stuck": "devices: {d: {stuck: {%s}}}",
    "scanner": "devices: {d: {scanner: {%s}}}",
    "idle": "idle: [{%s}]",
    "history": "history: {%s}",
    "defaults": "defaults: {%s}",
    "button": "buttons: {b: {key: KEY_A, %s}}",
    "input": "buttons: {b: {inputs: [{%s}]}}",
    "region": "buttons: {b: {region: {%s}}}",
    "action": "buttons: {b: {key: KEY_A, actions: {a: {%s}}}}",
    "repeat": "buttons: {b: {key: KEY_A, repeat: {%s}}}",
    "confirm": "buttons: {b: {key: KEY_A, confirm: {%s}}}",
    "led": "buttons: {b: {key: KEY_A, led: {%s}}}",
}
# Files, and the part of each that is a configuration.
SOURCES = {
    "docs/*.md": r"^```yaml\n(.*?)^```",
    "README.md": r"^```yaml\n(.*?)^```",
    "examples/*.yaml": r".+",
    "systemd/config.yaml": r".+",
    "Tests/Scenarios/*.cases": r"^--- config\n(.*?)(?=^--- |^=== |\Z)",
}
WRONG = [
    ("top", "button: {}"),
    ("top", "buttons: [a]"),
    ("top", "buttons: {b: {run: ls}}"),
    ("top", "history: 30d"),
    ("history", "keep: 0"),
    ("history", "size: 64"),
    ("history", "size: 64 megs"),
    ("device", "kind: keybord"),
    ("device", "id: 0eef"),
    ("device", "rotate: 45"),
    ("device", "calibration: [1, 0, 0]"),
    ("device", "size: 1920"),
    ("device", "radius: 10px"),
    ("device", "radius: 2cm"),
    ("device", "fingers: 0"),
    ("device", "fingers: two"),
    ("device", "steady: maybe"),
    ("device", "stuck: 30"),
    ("device", "scanner: de"),
    ("device", "reversal: 60"),
    ("scanner", "gap: 0"),
    ("scanner", "until: []"),
    ("scanner", "layout: [us, de]"),
    ("confirm", "within: 0"),
    ("defaults", "confirm: true"),
    ("button", "confirm: 5s"),
    ("button", "code: any"),
    ("button", "allow_trigger: forced"),
    ("input", "code: []"),
    ("stuck", "run: ls"),
    ("idle", "set_scene: home"),
    ("idle", "after: 60, set_scene: home"),
    ("defaults", "max_press: 1s"),
    ("button", "max_press: 400"),
    ("action", "max_press: 1s"),
    ("axes", "x: ABS_Z"),
    ("defaults", "run: ls"),
    ("defaults", "cooldown: 500"),
    ("defaults", "cooldown: 5 months"),
    ("defaults", "cooldown: 1m30"),
    ("defaults", "limit: 3 per"),
    ("confirm", "within: off"),
    ("defaults", "cooldown: -1s"),
    ("button", "debounce: 30ms"),
    ("button", "region: anywhere"),
    ("button", "limit: 0"),
    ("button", "limit: 3/10"),
    ("button", "once: maybe"),
    ("button", "ack: true"),
    ("button", "run: []"),
    ("button", "run: {echo: hello}"),
    ("button", "actions: {}"),
    ("input", "key: []"),
    ("input", "region: everywhere"),
    ("region", "x: 0%, y: 0%, width: 10%"),
    ("region", "x: 5, y: 5, width: 10, height: 10"),
    ("action", "chatter: 5ms"),
    ("action", "gesture: tap, taps: 0"),
    ("repeat", "after: 1s"),
    ("led", "when: busy"),
]
RIGHT = [
    *(
        f"cooldown: {length}"
        for length in ("1min", "1m30s", "2 seconds", "1 h 30 min", "500 msec", "1w", "off", "false")
    ),
    *(f"limit: {limit}" for limit in ("3/h", "3 per hour", "3 times a day", "3 / 1h30m", "none")),
    "ack: off",
]


class EditorLoader(yaml.SafeLoader):
    """Editors read YAML 1.2, in which yes, no, on and off are strings."""

    bool_values = {"true": True, "false": False} | {word: word for word in ("yes", "no", "on", "off")}


def errors(config):
    found = jsonschema.Draft7Validator(SCHEMA).iter_errors(yaml.load(config, EditorLoader))
    return [error.message for error in found]


def passes_check(folder, config):
    command = [BINARY, "check", "--config", write(folder / "config.yaml", config)]
    return subprocess.run(command, capture_output=True, timeout=PATIENCE).returncode == 0


def test_it_is_a_schema():
    jsonschema.Draft7Validator.check_schema(SCHEMA)


@pytest.mark.parametrize(("files", "pattern"), SOURCES.items(), ids=SOURCES)
def test_it_accepts_what_check_accepts(folder, files, pattern):
    configs = {config for path in ROOT.glob(files) for config in re.findall(pattern, path.read_text(), re.M | re.S)}
    valid = [config for config in configs if passes_check(folder, config)]
    assert valid
    for config in valid:
        # Some scenarios try other letter cases, which the schema does not know.
        assert errors(config.lower() if files.endswith(".cases") else config) == [], config


@pytest.mark.parametrize("setting", RIGHT)
def test_it_accepts_each_spelling(folder, setting):
    config = MAPPINGS["button"] % setting
    assert passes_check(folder, config)
    assert errors(config) == []


@pytest.mark.parametrize(("mapping", "mistake"), WRONG)
def test_it_rejects_as_check_does(folder, mapping, mistake):
    config = MAPPINGS[mapping] % mistake
    debounced("check", "--config", write(folder / "config.yaml", config), status=2)
    assert errors(config)


@needs("man")
@pytest.mark.parametrize("page", ["debounced.1", "debounced.yaml.5"])
def test_man_has_no_warning(page):
    result = run(
        "man", "--warnings=w", "--local-file", ROOT / "share" / page, env={"MANWIDTH": "80", "LC_ALL": "C.UTF-8"}
    )
    assert "SEE ALSO" in result.stdout
    assert result.stderr == ""


def test_the_manual_pages_example_passes_check(folder):
    example = (ROOT / "share/debounced.yaml.5").read_text().split(".EX\n")[1].split(".EE")[0]
    assert passes_check(folder, example.replace("\\-", "-"))

"""Files that look like configuration, and are not read."""

import pytest

from support.program import debounced, write

BUTTON = "buttons: {extra: {key: KEY_B}}\n"
STRAY = [
    *(f"config.d/{name}" for name in ("a.yaml.txt", "a", "a.json", "a.conf", "a.yaml ")),
    "Config.yaml",
    "config.yaml.txt",
    "conf.d/a.yaml",
]
LEFT_OUT = [
    *(f"config.d/a.yaml{ending}" for ending in ("~", ".bak", ".dpkg-old", ".dpkg-dist", ".disabled", ".off", ".save")),
    *(
        f"config.d/{name}"
        for name in (".a.yaml.swp", "#a.yaml#", "a~", "a.yml.orig", "a.disabled", "README", "old/a.yaml")
    ),
    "config.yaml.dpkg-new",
    "config.old.yaml",
    "draft.yaml",
]


def check(folder, names, main="config.yaml"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write(folder / name, BUTTON)
    return debounced("check", "--config", write(folder / main, "buttons: {a: {key: KEY_A}}\n"))


@pytest.mark.parametrize("name", STRAY)
def test_a_stray_file_is_named_and_not_read(folder, name):
    result = check(folder, [name])
    assert f"{folder / name}:1:1: warning: this file is not read" in result.stderr
    assert "1 button, 1 warning" in result.stdout


def test_backups_and_notes_get_no_warning(folder):
    (folder / "config.d").mkdir()
    write(folder / "config.d/notes.txt", "Ask before changing the till.\n")
    assert "2 buttons, 0 warnings" in check(folder, [*LEFT_OUT, "config.d/a.yaml"]).stdout


@pytest.mark.parametrize("name", ["config.d/a.yml", "config.d/a.YAML", "config.d/10.pay.Yml", "config.yml"])
def test_yml_is_read_in_any_letter_case(folder, name):
    assert "2 buttons, 0 warnings" in check(folder, [name]).stdout


def test_a_yml_that_clashes_with_its_twin_is_skipped(folder):
    result = check(folder, ["config.d/a.yaml", "config.d/a.yml"])
    assert "2 buttons, 1 warning" in result.stdout
    assert f"a.yml:1:1: warning: this file is not read: it clashes with {folder}/config.d/a.yaml" in result.stderr


def test_only_the_main_file_has_drop_ins(folder):
    assert "2 buttons, 0 warnings" in check(folder, ["config.d/a.yaml"], main="config.yml").stdout
    assert "2 buttons" in debounced("check", "--config", folder / "config.yaml").stdout
    assert "1 button, 0 warnings" in check(folder, [], main="draft.yaml").stdout

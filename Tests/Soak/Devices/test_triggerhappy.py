"""Each row of the table in docs/buttons.md, with Debian's triggerhappy and the daemon reading the same devices.

`scripts/soak` unpacks triggerhappy for it.
"""

import re
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from evdev import ecodes as e

from support.examples import lines, running
from support.processes import children
from support.program import ROOT, run, write
from support.uinput import FullKeyboard
from support.wait import wait_for

PEER = ROOT / ".build/triggerhappy/usr/sbin"
pytestmark = pytest.mark.skipif(not PEER.is_dir(), reason=f"triggerhappy is not unpacked in {PEER}")

TABLE = (ROOT / "docs/buttons.md").read_text().split("| Trigger | Button |")[1].split("\n\n")[0]
ROWS = {triggers.replace("`", ""): button for triggers, button in re.findall(r"^\| (`.*?`) \| `(.*?)` \|", TABLE, re.M)}

MANY = range(4, 1000)
# What is done, and how often triggerhappy and the daemon then run the command. A bare name is a short press, and
# "remote:" is the second device. F2 goes to the scene `media`, and F3 back.
STORIES = {
    "KEY_F9 1": [
        ("KEY_F9 KEY_F9", 2, 2),
        ("KEY_F9=1 wait KEY_F9=0", 1, 1),
        ("KEY_LEFTSHIFT=1 KEY_F9 KEY_LEFTSHIFT=0", 0, 0),
        ("KEY_A=1 KEY_F9 KEY_A=0", 0, 1),
    ],
    "KEY_F9 0": [
        ("KEY_F9", 1, 1),
        ("KEY_F9=1 wait", 0, 0),
        ("KEY_F9=0", 1, 1),
        ("KEY_LEFTSHIFT=1 KEY_F9 KEY_LEFTSHIFT=0", 0, 0),
        ("KEY_A=1 KEY_F9 KEY_A=0", 0, 1),
        ("KEY_F9=1 KEY_LEFTSHIFT=1 KEY_F9=0 KEY_LEFTSHIFT=0", 0, 1),
    ],
    "KEY_POWER 2": [("KEY_POWER", 0, 0), ("KEY_POWER=1 wait KEY_POWER=0", MANY, 1)],
    "KEY_VOLUMEUP 1, KEY_VOLUMEUP 2": [("KEY_VOLUMEUP", 1, 1), ("KEY_VOLUMEUP=1 wait KEY_VOLUMEUP=0", MANY, MANY)],
    "KEY_H+KEY_LEFTCTRL 1": [
        ("KEY_H", 0, 0),
        ("KEY_LEFTCTRL=1 KEY_H KEY_LEFTCTRL=0", 1, 1),
        ("KEY_LEFTCTRL=1 KEY_LEFTSHIFT=1 KEY_H KEY_LEFTSHIFT=0 KEY_LEFTCTRL=0", 0, 0),
        ("KEY_H=1 KEY_LEFTCTRL KEY_H=0", 0, 1),
        ("remote:KEY_LEFTCTRL=1 wait KEY_H wait remote:KEY_LEFTCTRL=0 wait", 1, 0),
    ],
    "SW_LID 1": [("SW_LID=1", 1, 1), ("SW_LID=0", 0, 0)],
    "SW_LID 1, SW_LID 0": [("", 0, 1), ("SW_LID=1", 1, 1), ("SW_LID=0", 1, 1)],
    "REL_DIAL 1": [("REL_DIAL=1 REL_DIAL=1", 2, 2), ("REL_DIAL=-1", 0, 0), ("REL_DIAL=2", 0, 2)],
    "REL_DIAL -1": [("REL_DIAL=-1 REL_DIAL=-1", 2, 2), ("REL_DIAL=1", 0, 0), ("REL_DIAL=-2", 0, 2)],
    "KEY_F9@media 1": [("KEY_F9", 0, 0), ("KEY_F2 KEY_F9", 1, 1), ("KEY_F3 KEY_F9", 0, 0)],
    "KEY_F9@ 1": [("KEY_F9", 1, 1), ("KEY_F2 KEY_F9", 0, 0), ("KEY_F3 KEY_F9", 1, 1)],
    "<remote>KEY_F9 1": [("KEY_F9", 0, 0), ("remote:KEY_F9 wait", 1, 1)],
}


class Panel(FullKeyboard):
    capabilities = {
        e.EV_KEY: [*range(e.KEY_ESC, e.KEY_F10), e.KEY_VOLUMEUP, e.KEY_POWER],
        e.EV_REL: [e.REL_DIAL],
        e.EV_SW: [e.SW_LID, e.SW_DOCK],
    }


def perform(story, panel, remote):
    for step in story.split():
        device = remote if step.startswith("remote:") else panel
        name, _, value = step.removeprefix("remote:").partition("=")
        if name == "wait":
            time.sleep(0.7)
        elif value:
            device.frame((e.ecodes["EV_" + name.split("_")[0]], e.ecodes[name], int(value)))
        else:
            device.press(e.ecodes[name])


def mark(panel):
    """Each program runs a command for this, once it has read all that came before. It works while a key is down."""
    perform("SW_DOCK=1 SW_DOCK=0", panel, None)


def start_daemon(daemon, button, panel, remote, log):
    (daemon.config.parent / "config.d").mkdir()
    row = f"buttons:\n  row: {button[:-1]}, guard: false, run: echo row >>{log}}}\n"
    write(daemon.config.parent / "config.d/row.yaml", row)
    client = daemon.start(f"""
        devices: {{panel: {{path: {panel.path}}}, remote: {{path: {remote.path}}}}}
        buttons:
          mark: {{key: SW_DOCK, guard: false, run: echo mark >>{log}}}
          enter: {{key: KEY_F2, set_scene: media}}
          leave: {{key: KEY_F3, set_scene: default}}
        """)
    wait_for(lambda: len(client.ok("status")["devices"]) == 2, "the daemon to open both devices")
    return daemon.process


@contextmanager
def triggerhappy(folder, triggers, panel, remote, log):
    socket, conf = folder / "thd.socket", folder / "triggers.d"
    conf.mkdir()
    write(conf / "row.conf", "".join(f"{trigger} echo row >>{log}\n" for trigger in triggers.split(", ")))
    marks = "".join(f"SW_DOCK{held} 1 echo mark >>{log}\n" for held in ("", "+KEY_F9"))
    write(conf / "others.conf", marks + "KEY_F2 1 @media\nKEY_F3 1 @\n")
    with running(PEER / "thd", "--triggers", conf, "--socket", socket, "--deviceglob", panel.path) as process:
        wait_for(socket.exists, "triggerhappy to listen")
        run(PEER / "th-cmd", "--socket", socket, "--tag", "remote", "--add", remote.path)
        descriptors = Path(f"/proc/{process.pid}/fd")
        wait_for(
            lambda: {panel.path, remote.path} <= {str(link.resolve()) for link in descriptors.iterdir()},
            "triggerhappy to open both devices",
        )
        yield process


def runs_since_last_mark(process, log):
    wait_for(lambda: "mark" in lines(log, 1), f"the mark in {log.name}")
    wait_for(lambda: not children(process.pid), "the commands to end")
    count = lines(log, 1).count("row")
    log.unlink()
    return MANY if count in MANY else count


def test_each_row_has_its_stories():
    assert list(ROWS) == list(STORIES)
    assert len(ROWS) == TABLE.count("\n") - 1


@pytest.mark.parametrize("triggers", ROWS)
def test_a_row_does_what_triggerhappy_does_but_for_the_differences_that_it_names(daemon, folder, plug, triggers):
    panel, remote = plug(Panel), plug(Panel, phys="remote")
    theirs, ours, seen = folder / "theirs", folder / "ours", []
    with triggerhappy(folder, triggers, panel, remote, theirs) as peer:
        own = start_daemon(daemon, ROWS[triggers], panel, remote, ours)
        for story, _, _ in STORIES[triggers]:
            perform(story, panel, remote)
            mark(panel)
            seen.append((story, runs_since_last_mark(peer, theirs), runs_since_last_mark(own, ours)))
    assert seen == STORIES[triggers]

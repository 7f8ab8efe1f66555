"""The beep of the user unit, heard on a real sound server. The guest tests run it under systemd."""

import json
import subprocess

import pytest

from support import evemu
from support.evemu import KEY_F13
from support.examples import environment, exec_start, lines, needs, running, verify_unit
from support.program import BINARY, ROOT, buttons, run, write
from support.sound import PULSEAUDIO, microphone
from support.wait import wait_for

BEEP = ROOT / "scripts/beep"
TONE = 0.15
pytestmark = needs("pulseaudio", "paplay", "parec")


@pytest.fixture
def session(daemon, folder):
    """The variables of a user who has a sound server."""
    home = folder / "home"
    home.mkdir(mode=0o700)
    env = {"HOME": str(home), "XDG_RUNTIME_DIR": str(home), "XDG_CONFIG_HOME": str(home)}
    env |= {"PULSE_SERVER": f"unix:{home}/pulse/native", "DBUS_SESSION_BUS_ADDRESS": f"unix:path={home}/bus"}
    with running(*PULSEAUDIO, env=env):
        wait_for((home / "pulse/native").exists, "the sound server")
        yield env | environment(daemon)


@pytest.fixture
def heard(session, folder):
    with microphone(folder / "heard", env=session) as heard:
        yield heard


def beep_once(client, heard):
    """The beeper does not say when it has subscribed, so this is rejected until it sounds."""
    before = heard.sound()
    wait_for(lambda: client.trigger("off") and heard.sound() > before, "a beep")
    heard.listen(1)


def test_a_rejection_beeps_and_a_mash_leaves_no_backlog(daemon, session, heard):
    client = daemon.start(buttons(off={"enabled": False}))
    with running(BEEP, env=session):
        beep_once(client, heard)
        before = heard.sound()
        assert client.trigger("off") == "disabled"
        wait_for(lambda: heard.sound() > before, "a beep")
        heard.listen(1)
        assert heard.sound() - before == pytest.approx(TONE, abs=0.05)

        before = heard.sound()
        client.send((json.dumps({"op": "trigger", "button": "off"}) + "\n").encode() * 50)
        assert [client.reply()["reason"] for _ in range(50)] == ["disabled"] * 50
        wait_for(lambda: heard.sound() > before, "a beep")
        heard.listen(2)
        assert heard.sound() - before < 3 * TONE


def test_acceptances_bounces_and_gathered_presses_are_silent(daemon, folder, session, heard):
    bounces = evemu.keyboard(*((start + offset, KEY_F13) for start in range(0, 60_000, 200) for offset in (0, 50)))
    config = buttons(worn={}, like={"settle": "1h"}, off={"enabled": False})
    client = daemon.start(config, "--input", write(folder / "bounces.evemu", bounces))
    with running(BEEP, env=session):
        beep_once(client, heard)
        before = heard.sound()
        client.ok("subscribe")
        assert [client.trigger("like") for _ in range(2)] == ["waiting"] * 2
        client.ok("reset", button="like")
        for reason in ("superseded", "cancelled", "chatter"):
            client.event("rejected", reason=reason)
        client.event("accepted", button="worn")
        heard.listen(1)
        assert heard.sound() == before


def test_it_outlasts_a_player_that_fails(daemon, folder):
    client, played = daemon.start(buttons(off={"enabled": False})), write(folder / "played", "")
    player = "sh", "-c", f"echo >>{played}; exit 1"
    with running(BEEP, *player, env=environment(daemon), stderr=subprocess.DEVNULL) as process:
        wait_for(lambda: client.trigger("off") and len(lines(played, 0)) > 1, "a second try")
        assert process.poll() is None


def test_a_missing_player_is_named():
    assert "no-such-player" in run(BEEP, "no-such-player", status=2).stderr


@needs("systemd-analyze")
def test_the_installed_unit_is_valid_and_names_the_installed_script(folder, monkeypatch):
    run("make", "-C", ROOT, f"--assume-old={BINARY}", f"BINARY={BINARY}", "PREFIX=/usr", f"DESTDIR={folder}", "install")
    unit = (folder / "usr/lib/systemd/user/debounced-beep.service").read_text()
    assert exec_start(unit) == ["/usr/share/debounced/beep"]
    monkeypatch.setenv("MANPATH", str(folder / "usr/share/man"))
    verify_unit(write(folder / "debounced-beep.service", unit.replace("=/usr/", f"={folder}/usr/")))

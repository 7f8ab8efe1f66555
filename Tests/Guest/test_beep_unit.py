"""The installed beep unit, under the manager and with the sound server of an ordinary user."""

import pwd
from contextlib import closing
from pathlib import Path

import pytest

from support.client import Client
from support.examples import needs
from support.program import buttons, run
from support.service import SOCKET
from support.sound import PULSEAUDIO, microphone
from support.wait import SLOW, wait_for

USER = "listener"


@pytest.fixture
def as_user(installed):
    """The start of a command that runs in the user's session."""
    run("useradd", "--create-home", "--groups", "debounced", USER)
    uid = pwd.getpwnam(USER).pw_uid
    variables = f"HOME=/home/{USER}", f"XDG_RUNTIME_DIR=/run/user/{uid}"
    # Debian's own units for the server would look for sound cards.
    units = Path(f"/home/{USER}/.config/systemd/user")
    units.mkdir(parents=True)
    (units / "pulseaudio.socket").symlink_to("/dev/null")
    command = " ".join(f'"{word}"' for word in PULSEAUDIO)
    (units / "pulseaudio.service").write_text(f"[Service]\nType=notify\nExecStart={command}\n")
    # A login would set this through PAM, which a machine without libpam-systemd cannot.
    manager = Path(f"/run/systemd/system/user@{uid}.service.d")
    manager.mkdir()
    (manager / "session.conf").write_text(f"[Service]\nPAMName=\nEnvironment={variables[1]}\n")
    run("chown", "-R", USER, f"/home/{USER}")
    run("systemctl", "start", f"user@{uid}", timeout=SLOW)
    yield "setpriv", f"--reuid={USER}", f"--regid={USER}", "--init-groups", "env", *variables
    print(run("journalctl", "--no-pager", "-n", "30", f"_UID={uid}").stdout)
    run("systemctl", "stop", f"user@{uid}", timeout=SLOW)


def beep(client, heard):
    before = heard.sound()
    wait_for(lambda: client.trigger("off") and heard.sound() > before, "a beep")


@needs("pulseaudio", "paplay", "parec")
def test_the_user_unit_beeps_before_and_after_a_restart_of_the_daemon(service_with, as_user, folder):
    with service_with(buttons(off={"enabled": False})) as client:
        run(*as_user, "systemctl", "--user", "start", "pulseaudio")
        run(*as_user, "systemctl", "--user", "enable", "--now", "debounced-beep")
        with microphone(folder / "before", *as_user) as heard:
            assert heard.sound() == 0
            beep(client, heard)
        run("systemctl", "restart", "debounced")
        with closing(Client(SOCKET)) as again, microphone(folder / "after", *as_user) as heard:
            heard.listen(1)
            beep(again, heard)
        # It would start the daemon again through the socket unit.
        run(*as_user, "systemctl", "--user", "stop", "debounced-beep")

"""What a command can and cannot do under the installed unit."""

import shutil
import socket
from pathlib import Path

import pytest

from support.program import ROOT, buttons, run, write
from support.service import unit_property
from support.wait import wait_for

SCRIPT = Path("/run/test-command")
OUTPUT = Path("/run/debounced/output")
UNITS = Path("/run/systemd/system")
ACTION = "debounced-action-test.service"


@pytest.fixture(scope="module")
def command(service_with):
    """Runs a bash script as a button's command. Returns its output, once its exit status has been checked."""
    with service_with(buttons(it={"run": f"bash -e {SCRIPT} >{OUTPUT} 2>&1"})) as client:

        def command(script, status=0):
            write(SCRIPT, script)
            assert client.trigger("it") == "accepted"
            assert client.event("finished")["exit"] == status, OUTPUT.read_text()
            return OUTPUT.read_text()

        yield command


@pytest.fixture(scope="module")
def units():
    """systemd loads a new unit when it is first named, so this needs no reload."""
    names = ACTION, "other.service", f"not-{ACTION}"
    for name in names:
        write(UNITS / name, "[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=touch /run/%n.ran\n")
    write(UNITS / "debounced-action-test.target", "[Unit]\n")


def test_the_exposure_is_at_most_2(installed):
    run("systemd-analyze", "security", "--threshold=20", "debounced")


def test_a_command_can_use_the_network(command):
    with socket.create_server(("127.0.0.1", 0)) as server:
        command(f"echo hello >/dev/tcp/127.0.0.1/{server.getsockname()[1]}")
        with server.accept()[0] as connection:
            assert connection.recv(100) == b"hello\n"


def test_a_command_can_play_sound_on_a_card_found_after_the_service_started(command):
    run("modprobe", "snd-dummy")
    nodes = Path("/dev/snd/controlC0"), Path("/dev/snd/pcmC0D0p")
    wait_for(lambda: all(node.group() == "audio" for node in nodes), "udev to set up the sound card")
    command("aplay --device=plughw:0 --samples=800 /dev/zero")


def test_a_command_shares_tmp_and_can_read_the_boot_id(command, folder):
    shutil.chown(folder, "debounced")
    command(f"cat /proc/sys/kernel/random/boot_id >{folder}/id")
    assert (folder / "id").read_text() == Path("/proc/sys/kernel/random/boot_id").read_text()


def test_everyday_tools_that_try_chown_still_work(command):
    command("cd $(mktemp -d); cp -p /etc/passwd .; sed -i 1d passwd; tar cf all passwd; tar xf all; mv all /dev/shm")


@pytest.mark.parametrize("place", ["/etc", "/home"])
def test_a_command_cannot_write_to(command, place):
    assert "Read-only file system" in command(f"echo >{place}/file", status=1)


def test_a_command_can_start_an_action_unit_and_not_stop_it(command, units):
    command(f"systemctl start {ACTION}")
    assert Path(f"/run/{ACTION}.ran").owner() == "root"
    assert "authentication required" in command(f"systemctl stop {ACTION}", status=1)


@pytest.mark.parametrize(
    "attempt",
    [
        f"systemctl restart {ACTION}",
        "systemctl start other.service",
        f"systemctl start not-{ACTION}",
        "systemctl start debounced-action-test.target",
        "systemd-run --unit=debounced-action-transient true",
    ],
)
def test_polkit_refuses(command, units, attempt):
    assert "authentication required" in command(attempt, status=1)


def test_polkit_refuses_a_transient_unit_as_newer_systemd_asks_for_it(command):
    ask = ["pkcheck", "--action-id", "org.freedesktop.systemd1.manage-units", "--process", unit_property("MainPID")]
    ask += ["--detail", "unit", ACTION, "--detail", "verb", "start", "--detail", "polkit.message"]
    run(*ask, "Authentication is required to start '$(unit)'.")
    run(*ask, "Authentication is required to start transient unit '$(unit)'.", status=2)


def test_another_user_cannot_start_an_action_unit(installed, units):
    nobody = "setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"
    assert "authentication required" in run(*nobody, "systemctl", "start", ACTION, status=1).stderr


def test_the_reboot_example_starts_a_reboot(command):
    shutil.copy(ROOT / "examples/debounced-action-reboot.service", UNITS)
    # Covers the real systemctl for this unit alone.
    stub = write(Path("/run/systemctl-stub"), '#!/bin/sh\necho "$@" >/run/systemctl-arguments\n')
    stub.chmod(0o755)
    drop_ins = UNITS / "debounced-action-reboot.service.d"
    drop_ins.mkdir()
    write(drop_ins / "stub.conf", f"[Service]\nBindReadOnlyPaths={stub}:{shutil.which('systemctl')}\n")
    command("systemctl start debounced-action-reboot")
    assert Path("/run/systemctl-arguments").read_text() == "--no-block reboot\n"

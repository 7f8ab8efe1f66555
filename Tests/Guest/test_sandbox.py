"""What a command can and cannot do under the installed unit."""

import os
import re
import shutil
import socket
from pathlib import Path

import pytest

from support.program import buttons, run, write
from support.service import unit_property
from support.wait import wait_for

SCRIPT = Path("/run/test-command")
OUTPUT = Path("/run/debounced/output")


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


def test_a_command_cannot_start_a_unit(command):
    assert re.search("denied|authentication required", command("systemd-run true", status=1))


def test_the_input_loop_may_ask_for_short_turns_but_no_command_for_real_time(command):
    threads = Path(f"/proc/{unit_property('MainPID')}/task").iterdir()
    assert sum(bool(os.sched_getscheduler(int(each.name)) & os.SCHED_RESET_ON_FORK) for each in threads) == 1
    for policy in "--fifo 1", "--deadline --sched-runtime 1000000 --sched-period 2000000 0":
        assert "not permitted" in command(f"chrt {policy} true", status=1)

"""`status`, `why`, `watch` and `check` say when the files differ from what the daemon has loaded."""

import json
import os
import signal
import socket
import subprocess

import pytest

from support.program import BINARY, buttons, debounced, needs_root, write

CONFIG = buttons(old={})
NEW = "buttons: {new: {key: KEY_A}}\n"
NOTICE = "differ from what the daemon has loaded"


@pytest.fixture
def drop_in(daemon, folder):
    """The path of a file that the running daemon would load, and that does not exist yet."""
    (folder / "config.d").mkdir()
    daemon.start(CONFIG)
    return folder / "config.d/new.yaml"


def test_each_command_names_the_file_and_the_way_to_load_it(daemon, drop_in):
    write(drop_in, NEW)
    for status, *command in (
        (0, "status"),
        (0, "status", "--json"),
        (0, "why", "old"),
        (1, "why", "new"),
        (1, "watch", "new"),
        (1, "watch", "new", "--ack", "--json"),
        (0, "check", "--config", daemon.config),
    ):
        result = daemon.cli(*command, status=status)
        assert (
            f"{drop_in} was added\nTo load them, run: sudo debounced reload --socket {daemon.socket}" in result.stderr
        )
        assert NOTICE not in result.stdout
    daemon.cli("reload")
    assert daemon.cli("why", "new").stderr == ""
    drop_in.unlink()
    assert json.loads(daemon.cli("status", "--json").stdout)["files"]["removed"] == [str(drop_in)]


def test_contents_count_and_times_do_not(daemon, drop_in):
    os.utime(daemon.config, (1, 1))
    write(drop_in.with_suffix(".bak"), NEW)
    assert daemon.cli("status").stderr == ""
    write(daemon.config, CONFIG.replace("old", "odd"))
    os.utime(daemon.config, (1, 1))
    assert f"{daemon.config} was edited" in daemon.cli("status").stderr


def test_a_failed_reload_is_named_until_the_files_are_as_loaded(daemon, drop_in):
    write(drop_in, "buttons: [")
    daemon.cli("reload", status=2)
    assert "The last reload failed" in daemon.cli("status").stderr
    assert "The last reload failed" in daemon.cli("check", "--config", daemon.config, status=2).stderr
    drop_in.unlink()
    assert daemon.cli("status").stderr == ""


@needs_root
def test_a_client_need_not_be_able_to_read_the_files(daemon, drop_in, folder):
    write(drop_in, NEW).parent.chmod(0o700)
    daemon.socket.chmod(0o666)
    with BINARY.open() as program:
        command = [f"/proc/self/fd/{program.fileno()}", "status", "--socket", daemon.socket]
        result = subprocess.run(command, user=65534, pass_fds=[program.fileno()], capture_output=True, text=True)
    assert f"{drop_in} was added" in result.stderr


def test_check_speaks_only_of_the_files_that_the_daemon_loaded(daemon, drop_in, folder):
    write(drop_in, NEW)
    assert NOTICE not in daemon.cli("check", "--config", write(folder / "draft.yaml", CONFIG)).stderr
    assert NOTICE in daemon.cli("check", "--config", folder / "config.d/../config.yaml").stderr


def test_check_is_quiet_as_a_step_of_the_unit(daemon, drop_in):
    write(drop_in, NEW)
    env = {"DEBOUNCED_SOCKET": str(daemon.socket), "MAINPID": str(daemon.process.pid)}
    assert debounced("check", "--config", daemon.config, env=env).stderr == ""


def test_check_does_without_a_stalled_daemon(daemon, drop_in):
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        assert "is valid" in daemon.cli("check", "--config", daemon.config).stdout
    finally:
        daemon.process.send_signal(signal.SIGCONT)


def test_check_does_not_connect_to_a_socket_that_waits_to_start_a_daemon(daemon, drop_in, folder):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(folder / "idle"))
        listener.listen()
        listener.setblocking(False)
        debounced("check", "--config", daemon.config, env={"DEBOUNCED_SOCKET": str(folder / "idle")})
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_each_command_names_a_file_that_no_reload_would_read(daemon, drop_in):
    stray = write(drop_in.with_suffix(".conf"), NEW)
    assert daemon.cli("reload").stderr.count("is not read") == 1
    for status, *command in ((0, "status"), (0, "why", "old"), (1, "why", "new"), (1, "watch", "new")):
        said = daemon.cli(*command, status=status).stderr
        assert said.count(f"warning: {stray} is not read: its name must end in .yaml") == 1
        assert NOTICE not in said
    assert daemon.cli("check", "--config", daemon.config).stderr.count("is not read") == 1
    stray.rename(drop_in)
    assert "is not read" not in daemon.cli("status").stderr
    assert daemon.cli("reload").stderr == ""


def test_check_does_not_advise_loading_files_that_have_errors(daemon, drop_in):
    write(drop_in, "buttons: [")
    assert "mend their errors, then run" in daemon.cli("check", "--config", daemon.config, status=2).stderr

"""Presses Tab in real shells."""

import functools
import json
import os
import pty
import shutil
from pathlib import Path

import pytest

from support.examples import environment, lines, needs, running
from support.program import ROOT, buttons, debounced, write
from support.wait import wait_for

BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")
SHELLS = [
    pytest.param("bash", marks=pytest.mark.skipif(not BASH_COMPLETION.exists(), reason="no bash-completion")),
    pytest.param("zsh", marks=needs("zsh")),
]
PROMPT = "ready>"
RECORD = f"PS1='{PROMPT}'; HISTFILE=; record() {{ (IFS='|'; printf '%s\\n' \"$*\") >>typed; }}\n"


@pytest.fixture(params=SHELLS)
def complete(request, folder, daemon):
    """Types a line and Tab, and returns the words that the line then has. Both shells load the file on demand."""
    (folder / "completions").mkdir()
    if request.param == "bash":
        shutil.copy(ROOT / "share/completion.bash", folder / "completions/debounced")
        command = "bash", "--rcfile", write(folder / "rc", f"source {BASH_COMPLETION}\n{RECORD}")
    else:
        shutil.copy(ROOT / "share/completion.zsh", folder / "completions/_debounced")
        write(folder / ".zshrc", f"fpath=(~/completions $fpath); autoload compinit; compinit -uD; bindkey -e\n{RECORD}")
        command = "zsh", "--no-globalrcs"
    homes = dict.fromkeys(("HOME", "ZDOTDIR", "BASH_COMPLETION_USER_DIR"), str(folder))
    env = environment(daemon) | homes | {"TERM": "xterm", "INPUTRC": "/dev/null"}
    terminal, far_end = pty.openpty()
    os.set_blocking(terminal, False)
    screen = bytearray()
    count = 0

    def prompts_after(marker):
        try:
            screen.extend(os.read(terminal, 65536))
        except BlockingIOError:
            return PROMPT.encode() in screen.partition(marker)[2] if marker else PROMPT.encode() in screen

    def complete(line):
        nonlocal count
        count += 1
        # Ctrl-A and Ctrl-E go to the line's start and end. The echo's output differs from its text.
        os.write(terminal, f"debounced {line}\t\x01record \x05; echo end-$(({count}))\n".encode())
        wait_for(lambda: prompts_after(f"end-{count}".encode()), f"the prompt after {line!r}")
        return lines(folder / "typed", count)[-1].split("|")[1:]

    with running(*command, "-i", env=env, cwd=folder, stdin=far_end, stdout=far_end, stderr=far_end):
        wait_for(lambda: prompts_after(b""), "the first prompt")
        yield complete
    os.close(terminal)
    os.close(far_end)


@functools.cache
def commands():
    """Each subcommand, with its options."""
    tables = json.loads(debounced("--tables").stdout)
    return {each["name"]: {"--help", *(f"--{one['name']}" for one in each["options"])} for each in tables["commands"]}


def test_every_command_and_option(complete):
    assert complete("--vers") == ["--version"]
    for command, options in commands().items():
        assert complete(command[:-1]) == [command]
        for option in options:
            assert complete(f"{command} {option[:-1]}") == [command, option]


def test_another_commands_option_is_not_offered(complete):
    assert complete("check --sock") == ["check", "--sock"]


def test_files_and_folders_only_where_they_belong(complete, folder):
    write(folder / "taps one.evemu", "")
    (folder / "vault").mkdir()
    write(folder / "vase", "")
    assert complete("replay --json tap")[-1] == "taps one.evemu"
    assert complete("check --config tap")[-1] == "taps one.evemu"
    assert complete("run --state-dir va")[-1].rstrip("/") == "vault"
    assert complete("replay --busy-for tap")[-1] == "tap"
    assert complete("history --at yes")[-1] == "yesterday"
    assert complete("check tap")[-1] == "tap"


def test_the_daemons_names_complete_and_stay_text(complete, daemon, folder):
    odd = "odd $(touch expanded) *"
    assert complete("why pa") == ["why", "pa"]
    daemon.start(buttons(pay={"group": "checkout"}, **{odd: {}}))
    assert complete("why pa") == ["why", "pay"]
    assert complete("disable --group ch")[-1] == "checkout"
    assert complete("trigger od") == ["trigger", odd]
    assert not (folder / "expanded").exists()
    assert complete(f"why --socket {folder}/absent pa")[-1] == "pa"

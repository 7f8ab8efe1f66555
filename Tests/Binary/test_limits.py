"""Each limit is refused by name, by a process that the kernel kills if it takes much memory or CPU time."""

import json
import re
import resource
from contextlib import ExitStack, closing, suppress

import pytest

from support import evemu
from support.client import Client
from support.faults import run_to_end
from support.program import BINARY, buttons, run, write
from support.recovery import SANITIZED, Subject, can_judge_memory, keyed
from support.wait import wait_for

MEMORY = 256 << 20
# A sanitized build is not optimised either.
CPU_SECONDS = 120 if SANITIZED else 5


def cap(pid):
    resource.prlimit(pid, resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if can_judge_memory():
        resource.prlimit(pid, resource.RLIMIT_DATA, (MEMORY, MEMORY))


def capped(*arguments, status):
    memory = [f"--data={MEMORY}"] if can_judge_memory() else []
    result = run("prlimit", f"--cpu={CPU_SECONDS}", "--core=0", *memory, BINARY, *arguments, status=status)
    return result.stdout + result.stderr


def capped_subject(daemon, **buttons):
    subject = Subject(daemon, keyed(**buttons))
    cap(subject.pid)
    return subject


def regions(count):
    region = "{x: %dpx, y: %dpx, width: 1px, height: 1px}"
    lines = (f"  b{index}: {{device: s, region: {region % divmod(index, 100)}}}\n" for index in range(count))
    return "devices: {s: {name: No such device, size: 100x100}}\nbuttons:\n" + "".join(lines)


def layers(first, layer, count):
    """Each anchor is made of aliases of the one before."""
    lines = (f"a{index + 1}: &a{index + 1} {layer.replace('*', f'*a{index}')}\n" for index in range(count))
    return f"a0: &a0 {first}\n" + "".join(lines)


CONFIGURATIONS = {
    "size": ("#" * (1 << 20) + "\n", "1 MiB"),
    "alias bomb": (layers("[lol]", "[*, *, *, *, *, *, *, *, *]", 25), "1 MiB"),
    "alias bomb of empty lists": (layers("[]", "[*, *, *, *, *, *, *, *, *]", 25), "1 MiB"),
    "merge bomb": (layers("{k: v}", "{<<: [*, *, *, *, *, *, *, *, *]}", 12), "1 MiB"),
    "nested lists": ("buttons: " + "[" * 500_000 + "]" * 500_000, "32"),
    "nested mappings": ("{a: " * 200_000 + "}" * 200_000, "32"),
    "nested blocks": ("- " * 500_000 + "a", "32"),
    "nested aliases": (layers("[]", "[*]", 100), "32"),
    "buttons": (regions(4097), "4,?096"),
    "duration": ("buttons: {a: {key: KEY_A, cooldown: 2592000001ms}}", "30 days"),
    "duration that overflows": (f"buttons: {{a: {{key: KEY_A, cooldown: {'9' * 15}d}}}}", "30 days"),
}


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_check_refuses(folder, name):
    text, limit = CONFIGURATIONS[name]
    output = capped("check", "--config", write(folder / "big.yaml", text), status=2)
    assert re.search(rf"big.yaml:\d+:\d+: .*limit of {limit}", output), output[:1000]


@pytest.mark.parametrize(
    "text",
    ["buttons: {}\n".rjust(1 << 20, "\n"), regions(4096), "buttons: {a: {key: KEY_A, cooldown: 30d}}"],
    ids=["size", "buttons", "duration"],
)
def test_check_accepts_exactly_the_limit(folder, text):
    capped("check", "--config", write(folder / "big.yaml", text), status=0)


def test_an_endless_configuration_is_refused():
    assert "limit of 1 MiB" in capped("check", "--config", "/dev/zero", status=2)


def test_a_reload_refuses_each_and_leaves_nothing_behind(daemon):
    subject = capped_subject(daemon)
    for text, limit in CONFIGURATIONS.values():
        daemon.config.write_text(text)
        reply = subject.client.request("reload")
        assert reply["error"] == "bad-config" and re.search(f"limit of {limit}", reply["message"])
    subject.assert_recovered()


def test_a_recordings_line_is_refused_past_64_kib(folder):
    config = write(folder / "config.yaml", "buttons: {a: {key: KEY_F13}}")

    def replay(length, status):
        recording = write(folder / "long.evemu", evemu.keyboard((10, evemu.KEY_F13)) + "#" * length + "\n")
        return capped("replay", "--config", config, recording, status=status)

    assert "accepted" in replay(1 << 16, status=0)
    assert "limit of 64 KiB" in replay((1 << 16) + 1, status=1)
    assert "limit of 64 KiB" in capped("replay", "--config", config, "/dev/zero", status=1)


@pytest.mark.parametrize(
    ("request_", "limit"),
    [
        (b"x" * (8 << 20), "64 KiB"),
        (b"[" * 65_000 + b"\n", "32"),
        (b'{"a":' * 13_000 + b"\n", "32"),
        (b'{"op":"lock","all":true,"for_ms":1e300}\n', "30 days"),
    ],
    ids=["line", "nested lists", "nested objects", "for_ms"],
)
def test_a_request_is_refused(daemon, request_, limit):
    subject = capped_subject(daemon)
    with closing(Client(daemon.socket)) as client:
        with suppress(ConnectionError):
            client.send(request_)
        assert f"limit of {limit}" in client.reply()["message"]
    subject.assert_recovered()


def test_clients_past_256_are_refused_while_the_rest_each_hold_an_unfinished_line(daemon):
    subject = capped_subject(daemon)
    with ExitStack() as stack:
        clients = [stack.enter_context(closing(Client(daemon.socket))) for _ in range(300)]
        for client in clients[:255]:
            client.send(b" " * 65_000)
        for client in clients[255:]:
            assert "limit of 256" in client.reply()["message"]
        for client in clients[:255]:
            client.ok("status")
    subject.assert_recovered()


def test_a_client_that_asks_and_never_reads_is_dropped_at_1_mib(daemon):
    subject = capped_subject(daemon)
    with closing(Client(daemon.socket)) as client, pytest.raises(ConnectionError):
        for _ in range(1000):
            client.send(json.dumps({"op": "status", "id": "x" * 50_000}).encode() + b"\n")
    daemon.wait_for_log("limit of 1 MiB")
    subject.assert_recovered()


def test_stalled_subscribers_are_bounded_together_and_one_that_reads_stays(daemon):
    client = daemon.start(buttons(**{"b" * 60: {"enabled": False}}))
    reader, stalled = daemon.subscribe(), [daemon.subscribe() for _ in range(100)]
    for _ in range(4000):
        client.trigger("b" * 60)
        reader.event("rejected")
        if "all backlogs together" in daemon.log():
            break
    assert "limit of 8 MiB" in daemon.log() and "limit of 1 MiB" not in daemon.log()
    client.trigger("b" * 60)
    reader.event("rejected")
    assert len(stalled) > daemon.log().count("dropped a client")


def test_locks_past_64_are_refused_and_the_rest_go_with_their_holder(daemon):
    names = [f"b{index}" for index in range(64)]
    subject = capped_subject(daemon, **dict.fromkeys(names, {}))
    with closing(Client(daemon.socket)) as client:
        for name in ["probe", *names[1:]]:
            client.ok("lock", button=name)
        assert "limit of 64" in client.request("lock", button=names[0])["message"]
    wait_for(lambda: subject.client.button("probe")["ready"], "the locks to go")
    subject.assert_recovered()


def test_commands_past_128_are_refused(daemon):
    names = [f"b{index}" for index in range(17)]
    subject = capped_subject(daemon, **dict.fromkeys(names, {"run": ["sleep", "600"], "while_busy": "parallel"}))
    verdicts = [subject.client.trigger(name) for name in names for _ in range(8)]
    assert verdicts == ["accepted"] * 128 + ["busy"] * 8
    for name in names:
        subject.client.ok("reset", button=name)
    subject.assert_recovered()
    daemon.wait_for_log("limit of 128")


def test_output_past_64_kib_is_not_kept_though_it_is_one_line_larger_than_the_memory(daemon):
    subject = capped_subject(daemon, flood={"run": ["head", "-c", str(MEMORY + 1), "/dev/zero"]})
    subject.client.ok("subscribe", events=["finished"])
    assert run_to_end(subject.client, "flood")["outcome"] == "ok"
    daemon.wait_for_log("limit of 64 KiB")
    subject.assert_recovered()

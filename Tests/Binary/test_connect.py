import json
import subprocess

from support.program import BINARY, buttons
from support.wait import PATIENCE


def connect(daemon):
    command = [BINARY, "connect", "--socket", daemon.socket]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_every_piped_request_is_answered_before_it_exits(daemon):
    daemon.start(buttons(a={}))
    with connect(daemon) as bridge:
        requests = "".join(json.dumps({"op": "unlock", "all": True, "id": n}) + "\n" for n in range(3000))
        replies, _ = bridge.communicate(requests, PATIENCE)
    assert [json.loads(line)["id"] for line in replies.splitlines()] == list(range(3000))
    assert bridge.returncode == 0


def test_events_flow_after_the_input_has_ended(daemon):
    client = daemon.start(buttons(a={}))
    with connect(daemon) as bridge:
        bridge.stdin.write('{"op":"subscribe"}\n')
        bridge.stdin.close()
        assert json.loads(bridge.stdout.readline())["ok"]
        client.trigger("a")
        assert json.loads(bridge.stdout.readline())["event"] == "accepted"
        bridge.terminate()


def test_it_fails_when_the_daemon_goes(daemon):
    daemon.start(buttons(a={}))
    with connect(daemon) as bridge:
        print('{"op":"subscribe"}', file=bridge.stdin, flush=True)
        bridge.stdout.readline()
        daemon.stop()
        assert bridge.wait(PATIENCE) == 1

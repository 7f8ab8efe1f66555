"""The Node client and its example, against the real daemon."""

import json
import shutil
import signal
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from support.examples import EXAMPLES, example, lines, needs, running
from support.program import ROOT, buttons, run, write
from support.stored import stored_events
from support.wait import SLOW, wait_for

pytestmark = needs("node", "npm")
NODE = ROOT / "clients/node"
IMPORT = f'const {{ Client }} = require("{NODE}/debounced-client.cjs");'
PRINT_ALL = """
const print = (kind) => (value) => console.log(JSON.stringify({ kind, ...value }));
new Client({ onConnect: print("connect"), onEvent: print("event"), work: print("work") });
"""
TYPED_APP = """
import { Client, Refused } from "./debounced-client.cjs";
const client: Client = new Client({
  buttons: ["pay"],
  work: async (accepted, key) => key.startsWith(accepted.instance),
  onEvent(event) {
    if (event.event === "rejected" && event.reason === "unconfirmed") client.close();
    // @ts-expect-error: only a `finished` has an outcome.
    if (event.event === "accepted") event.outcome;
  },
  onError: (error) => error instanceof Refused && error.code === "not-found",
});
client.request("enable", { button: "pay", as_configured: true }).then((reply) => reply.saved);
// @ts-expect-error: the subscription is the client's own.
client.request("subscribe");
"""


@contextmanager
def node(daemon, output, *arguments):
    env = {"DEBOUNCED_SOCKET": str(daemon.socket)}
    with (
        output.open("a") as file,
        running("node", *arguments, env=env, stdin=subprocess.PIPE, stdout=file, bufsize=0) as app,
    ):
        yield app


def pay_app(daemon, output):
    """The client is installed beside it from a local path, as its manual says."""
    app = output.parent / "app"
    if not app.exists():
        app.mkdir()
        shutil.copy(EXAMPLES / "node/pay.cjs", app)
        run("npm", "install", "--offline", "--no-audit", "--prefix", app, NODE, timeout=SLOW)
    return node(daemon, output, app / "pay.cjs")


def script(daemon, text, status=0):
    return run("node", "-e", IMPORT + text, status=status, env={"DEBOUNCED_SOCKET": str(daemon.socket)})


def printed(output, kind, **fields):
    wanted = (fields | {"kind": kind}).items()
    return [line for line in map(json.loads, output.read_text().split("\n")[:-1]) if wanted <= line.items()]


def press_when_ready(client, button):
    wait_for(lambda: client.button(button)["ready"], "the app to subscribe")
    return client.ok("trigger", button=button)["seq"]


def test_the_app_waits_for_the_daemon_and_reports_a_declined_payment(daemon, folder):
    with pay_app(daemon, folder / "output") as app:
        client = daemon.start(example("checkout.yaml"))
        client.ok("subscribe")
        seq = press_when_ready(client, "pay")
        assert client.trigger("pay") == "busy"
        app.stdin.write(b"n\n")
        assert client.event("finished", of=seq)["outcome"] == "failed"


@pytest.mark.parametrize("meanwhile", ["the app dies", "the app answers", "the app goes on"])
def test_a_payment_outlasts_a_kill_of_the_daemon_and_is_finished_once(daemon, folder, meanwhile):
    config, output = example("checkout.yaml").replace("ack: forever", "ack: forever\n    cooldown: 0"), folder / "out"
    client = daemon.start(config)
    with ExitStack() as apps:
        app = apps.enter_context(pay_app(daemon, output))
        instance, seq = client.ok("status")["instance"], press_when_ready(client, "pay")
        questions = lines(output, 1)
        daemon.stop(signal.SIGKILL)
        if meanwhile == "the app dies":
            apps.close()
            app = apps.enter_context(pay_app(daemon, output))
            questions *= 2
        if meanwhile == "the app answers":
            app.stdin.write(b"y\n")
        daemon.start(config)
        client = daemon.subscribe_from_start()
        if meanwhile != "the app answers":
            wait_for(lambda: client.trigger("pay") == "busy", "the app to subscribe")
            app.stdin.write(b"y\n")
        assert client.event("finished", instance=instance, of=seq)["outcome"] == "ok"
        later = f"{client.ok('status')['instance']}-{press_when_ready(client, 'pay')}"
        assert lines(output, len(questions) + 1) == [*questions, f"Approve order {later}? [y/n]"]
    daemon.stop()
    assert [(end["instance"], end["of"]) for end in stored_events(daemon.state, "finished")] == [(instance, seq)]


def test_an_answer_from_before_a_restart_does_not_end_a_new_payment(daemon, folder):
    config, output = buttons(pay={"ack": "forever"}), folder / "output"
    with pay_app(daemon, output) as app:
        press_when_ready(daemon.start(config), "pay")
        lines(output, 1)
        daemon.stop()
        client = daemon.start(config)
        client.ok("subscribe")
        client.ok("reset", button="pay")
        new = press_when_ready(client, "pay")
        lines(output, 2)
        app.stdin.write(b"y\nn\n")
        assert client.event("finished", of=new)["outcome"] == "failed"


@pytest.mark.parametrize("history", ["{}", '"off"'])
def test_it_catches_up_with_each_event_once_and_works_only_on_what_is_still_open(daemon, folder, history):
    config = buttons(tür={"ack": "forever"}).replace("{", f'{{"history": {history},', 1)
    client, output, presses = daemon.start(config), folder / "output", []

    def press():
        presses.append((client.ok("status")["instance"], client.ok("trigger", button="tür", force=True)["seq"]))

    def seen(kind, event):
        return [(line["instance"], line.get("of", line["seq"])) for line in printed(output, kind, event=event)]

    with node(daemon, output, "-e", IMPORT + PRINT_ALL) as app:
        wait_for(lambda: printed(output, "connect"), "the app to subscribe")
        press()
        wait_for(lambda: printed(output, "event", event="state", ready=True, seq=presses[0][1] + 3), "the work to end")
        app.send_signal(signal.SIGSTOP)
        for _ in range(2):
            daemon.stop()
            client = daemon.start(config)
            client.ok("reset", button="tür")
            press()
        app.send_signal(signal.SIGCONT)
        wait_for(lambda: presses[2] in seen("event", "finished"), "the open work to end")
        press()
        wait_for(lambda: presses[3] in seen("event", "finished"), "the live work to end")
    first, cancelled, still_open, live = presses
    assert seen("work", "accepted") == [first, still_open, live]
    assert seen("event", "accepted") == (presses if history == "{}" else [first, still_open, live])
    assert [end for end in seen("event", "finished") if end != cancelled] == [first, still_open, live]
    assert ["unfinished" in line for line in printed(output, "work")] == [False, True, False]


def test_work_that_throws_stays_open(daemon):
    client = daemon.start(buttons(pay={"ack": "forever"}))
    seq = client.ok("trigger", button="pay", force=True)["seq"]
    assert "no terminal" in script(daemon, "new Client({ work() { throw Error('no terminal') } })", status=1).stderr
    client.ok("done", of=seq)


def test_a_request_gives_its_reply_or_its_refusal_and_is_never_kept_for_later(daemon):
    client = daemon.start(buttons(a={}))
    text = """
    const client = new Client({
      async onConnect() {
        console.log(await client.request("disable", { button: "b" }).catch((error) => error.code));
        console.log((await client.request("trigger", { button: "a" })).verdict);
        client.close();
      },
    });
    client.request("disable", { button: "a" }).catch((error) => console.log(error.name));
    """
    assert script(daemon, text).stdout.split() == ["Disconnected", "not-found", "accepted"]
    assert client.trigger("a") == "accepted"


def test_what_an_async_handler_throws_goes_to_on_error(daemon):
    daemon.start(buttons(a={}))
    text = """
    const client = new Client({
      onConnect: () => client.request("disable", { button: "b" }),
      onError(error) {
        console.log(error.code);
        client.close();
      },
    });
    """
    assert script(daemon, text).stdout == "not-found\n"


def test_a_misspelt_button_is_an_error_and_not_a_wait(daemon):
    daemon.start(example("checkout.yaml"))
    assert "Refused: " in script(daemon, "new Client({ buttons: ['pya'] })", status=1).stderr


@needs("tsc")
def test_the_declarations_take_a_right_app_and_refuse_wrong_lines(folder):
    shutil.copy(NODE / "debounced-client.d.cts", folder)
    options = {"strict": True, "noEmit": True, "module": "node16", "lib": ["es2015"], "types": []}
    options |= {"skipDefaultLibCheck": True}
    write(folder / "app.mts", TYPED_APP)
    run("tsc", "--project", write(folder / "tsconfig.json", json.dumps({"compilerOptions": options})))

"""examples/web in Chromium, behind websocketd as its unit starts it."""

import http.client
import json
import signal
from contextlib import closing

import pytest

from support.examples import example, free_port, needs, verify_unit, web_bridge, web_unit
from support.faults import stopped
from support.program import buttons, write
from support.stored import stored_events
from support.wait import PATIENCE, wait_for

pytestmark = needs("websocketd", "chromium")
STATES, VERDICTS = "#buttons span", "#verdicts span"


@pytest.mark.parametrize(("answer", "outcome"), [("#approve", "ok"), ("#decline", "failed")])
def test_a_payment_blocks_its_group_until_the_page_answers_even_after_a_reload(daemon, page, url, answer, outcome):
    client = daemon.start(example("checkout.yaml"))
    client.ok("subscribe")
    page.open(url)
    page.wait_for_texts(STATES, "Ready", "Ready", "Ready")
    assert not page.texts(answer)
    assert [client.trigger(button) for button in ("pay", "pay", "receipt")] == ["accepted", "busy", "sibling"]
    page.wait_for_texts(VERDICTS, "sibling", "busy", "accepted")
    page.wait_for_texts(STATES, "Busy", "Busy", "Ready")

    page.open("about:blank")
    page.open(url)
    page.click(answer)
    assert client.event("finished", button="pay")["outcome"] == outcome
    page.wait_for_texts(STATES, "Ready", "Ready", "Ready")
    page.wait_for_texts(answer)


def test_a_brief_block_is_never_drawn(daemon, page, url):
    client = daemon.start(buttons(brief={"cooldown": "1ms"}, long={"cooldown": "1h"}))
    page.open(url)
    page.wait_for_texts(STATES, "Ready", "Ready")
    page.evaluate("""
        window.redrawn = new Set();
        new MutationObserver((changes) => changes.forEach(({ target }) => redrawn.add(target.closest("li"))))
            .observe(document.getElementById("buttons"), { subtree: true, childList: true, attributes: true });
    """)
    assert [client.trigger("brief"), client.trigger("long")] == ["accepted", "accepted"]
    page.wait_for_texts(STATES, "Ready", "Busy")
    assert page.evaluate("[...redrawn].map((tile) => tile?.firstChild.textContent)") == ["long"]


def test_names_stay_text_and_follow_a_reload(daemon, page, url):
    name = "<img src=x><b>支払う"
    client = daemon.start(buttons(old={}))
    page.open(url)
    page.wait_for_texts("#buttons strong", "old")
    daemon.config.write_text(buttons(**{name: {}}))
    client.ok("reload")
    client.trigger(name)
    page.wait_for_texts("main strong", name, name)
    assert page.evaluate("document.querySelectorAll('img, b').length") == 0


def test_the_page_catches_up_after_the_bridge_restarts(daemon, page):
    client, port = daemon.start(buttons(a={"once": True})), free_port()
    with web_bridge(daemon, port) as url:
        page.open(url)
        page.wait_for_texts(STATES, "Ready")
        client.trigger("a")
        page.wait_for_texts(VERDICTS, "accepted")
    page.wait_for_texts("#link", "Reconnecting")
    client.trigger("a")
    with web_bridge(daemon, port):
        page.wait_for_texts(VERDICTS, "once", "accepted")
        page.wait_for_texts(STATES, "Unavailable")


def test_the_page_listens_again_after_the_daemon_restarts(daemon, page, url):
    daemon.start(example("checkout.yaml"))
    page.open(url)
    page.wait_for_texts("#link", "Connected")
    daemon.stop()
    page.wait_for_texts("#link", "Reconnecting")
    client = daemon.start(example("checkout.yaml"))
    wait_for(lambda: client.trigger("pay") == "accepted", "the page to subscribe")
    page.wait_for_texts("#approve", "Approve")


def begin_payment(daemon, page, url):
    client = daemon.start(example("checkout.yaml"))
    page.open(url)
    page.wait_for_texts("#link", "Connected")
    work = client.ok("status")["instance"], client.ok("trigger", button="pay")["seq"]
    page.wait_for_texts("#approve", "Approve")
    return work


def ends(daemon, page):
    daemon.subscribe_from_start().event("finished")
    page.wait_for_texts(STATES, "Ready", "Ready", "Ready")
    page.wait_for_texts("#approve")
    assert daemon.stop() == 0
    return [(end["instance"], end["of"], end["outcome"]) for end in stored_events(daemon.state, "finished")]


def test_a_payment_outlasts_a_kill_of_the_daemon(daemon, page, url):
    work = begin_payment(daemon, page, url)
    daemon.stop(signal.SIGKILL)
    page.wait_for_texts("#link", "Reconnecting")
    client = daemon.start(example("checkout.yaml"))
    page.wait_for_texts("#approve", "Approve")
    assert client.trigger("pay") == "busy"
    page.wait_for_texts(VERDICTS, "busy", "accepted")
    page.click("#approve")
    assert ends(daemon, page) == [(*work, "ok")]


def test_an_answer_that_a_kill_swallowed_is_sent_again_and_not_asked_for_again(daemon, page, url):
    work = begin_payment(daemon, page, url)
    with stopped(daemon.process.pid):
        page.click("#decline")
        daemon.process.kill()
    daemon.stop(signal.SIGKILL)
    page.wait_for_texts("#link", "Reconnecting")
    daemon.start(example("checkout.yaml"))
    assert ends(daemon, page) == [(*work, "failed")]


def test_the_page_lists_the_presses_of_a_run_that_it_never_reached(daemon, page):
    config, port = buttons(a={"once": True}), free_port()
    client = daemon.start(config)
    with web_bridge(daemon, port) as url:
        page.open(url)
        page.wait_for_texts(STATES, "Ready")
    for _ in range(2):
        client.trigger("a")
        daemon.stop()
        client = daemon.start(config)
    with web_bridge(daemon, port):
        page.wait_for_texts(VERDICTS, "once", "accepted")


def test_only_the_page_itself_may_open_the_socket(daemon, url):
    daemon.start(example("checkout.yaml"))
    own = url.removeprefix("http://").rstrip("/")

    def get(**headers):
        with closing(http.client.HTTPConnection(own, timeout=PATIENCE)) as connection:
            connection.request("GET", "/", headers=headers)
            return connection.getresponse()

    def upgrade(**headers):
        handshake = {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
        return get(Connection="Upgrade", Upgrade="websocket", **handshake, **headers).status

    assert upgrade(Origin=f"http://{own}") == 101
    for origin in ("http://example.com", "http://127.0.0.1:1", "null"):
        assert upgrade(Origin=origin) == 403
    rebound = own.replace("127.0.0.1", "example.com")
    assert upgrade(Origin=f"http://{rebound}", Host=rebound) == 403
    assert get().getheader("X-Frame-Options") == "DENY"


def answer_to(page, url, request):
    page.open(url)
    return page.evaluate(f"""new Promise((resolve) => {{
        const own = new WebSocket(`ws://${{location.host}}/`);
        own.onopen = () => own.send({json.dumps(request)});
        own.onmessage = ({{ data }}) => resolve(data);
        own.onclose = () => resolve("closed");
    }})""")


def test_the_page_cannot_reset_an_open_payment(daemon, page, url):
    begin_payment(daemon, page, url)
    assert '"ok":true' in answer_to(page, url, '{"op":"status"}')
    for request in '{"op":"reset","all":true}', '{"op":"status","op":"reset","all":true}', '{"op":["status"]}', "[":
        assert answer_to(page, url, request) == "closed"
    # The page has been loaded anew, and shows the payment once it listens again.
    page.wait_for_texts("#approve", "Approve")
    assert daemon.connect().trigger("pay") == "busy"


def test_another_users_program_gets_nothing(daemon, page):
    daemon.start(example("checkout.yaml"))
    with web_bridge(daemon, free_port(), user="nobody") as url:
        assert answer_to(page, url, '{"op":"status"}') == "closed"


@needs("systemd-analyze")
def test_the_unit_is_valid(folder):
    verify_unit(write(folder / "debounced-web.service", web_unit(8080)))

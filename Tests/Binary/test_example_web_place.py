"""examples/web/page/place.js in Chromium, judged by which taps the daemon gives to the button."""

import pytest

from support.examples import example, needs
from support.program import write
from support.touches import cells, sweeps, taps_given_to
from support.wait import wait_for

pytestmark = needs("websocketd", "chromium")
CONFIG = """\
buttons:
  pay: {region: {x: 90%, y: 0%, width: 10%, height: 10%}, movable: true, guard: false, reveal: true}
  taps: {region: anywhere, guard: false, reveal: true}
"""
# On a screen of 1000 by 500, Pay reaches from 20% to 50% across, and from 40% to 60% down.
LAYOUT = """
<style>
  body { margin: 0; height: 3000px }
  #list { height: 400px; overflow: hidden }
  #above { height: 200px }
  #pay { display: block; margin: 0 0 2000px 200px; width: 300px; height: 100px }
</style>
<div id="list"><div id="above"></div><button id="pay" data-debounced="pay"><b>Pay</b></button></div>
<dialog id="question"></dialog>
"""
AT_FIRST = cells(20, 40, 50, 60)
IS_MARKED = "pay.hasAttribute('data-blocked')"


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return write(tmp_path_factory.mktemp("taps") / "sweeps.evemu", sweeps())


def lay_out(page, url):
    """A page that has the script and nothing else of the example."""
    page.open(url + "place.js")
    page.evaluate(f"document.write(`<!doctype html>{LAYOUT}`); document.close(); import('/place.js').then(() => true)")


def wait_for_taps(daemon, points):
    wait_for(lambda: taps_given_to(daemon, "pay") == points, f"pay to get the taps at {sorted(points)}")


@pytest.fixture
def client(daemon, page, url, recording):
    client = daemon.start(CONFIG, "--input", recording)
    lay_out(page, url)
    wait_for_taps(daemon, AT_FIRST)
    return client


def test_the_button_follows_scrolling_and_layout(daemon, page, client):
    for script, points in [
        ("scrollTo(0, 100)", cells(20, 20, 50, 40)),
        ("scrollTo(0, 250)", cells(20, 0, 50, 10)),
        ("scrollTo(0, 1000)", set()),
        ("scrollTo(0, 0); list.scrollTop = 50", cells(20, 30, 50, 50)),
        ("above.style.height = '300px'", cells(20, 50, 50, 70)),
        # Half of it is below the end of the list.
        ("above.style.height = '400px'", cells(20, 70, 50, 80)),
        ("pay.style.translate = '400px -200px'", cells(60, 30, 90, 50)),
    ]:
        page.evaluate(script)
        wait_for_taps(daemon, points)


def test_the_button_follows_resizing_and_zooming(daemon, page, client):
    page.resize(500, 1000)
    wait_for_taps(daemon, cells(40, 20, 100, 30))
    page.resize(1000, 500)
    page.call("Emulation.setPageScaleFactor", pageScaleFactor=2)
    wait_for_taps(daemon, cells(40, 80, 100, 100))
    page.call("Emulation.setPageScaleFactor", pageScaleFactor=1)
    wait_for_taps(daemon, AT_FIRST)


def test_a_button_that_cannot_be_touched_gets_no_taps(daemon, page, client):
    for hide, show in [
        ("pay.style.display = 'none'", "pay.style.display = ''"),
        ("list.style.visibility = 'hidden'", "list.style.visibility = ''"),
        ("question.showModal()", "question.close()"),
        ("window.copy = pay.cloneNode(true); pay.remove()", "list.append(copy)"),
    ]:
        page.evaluate(hide)
        wait_for_taps(daemon, set())
        page.evaluate(show)
        wait_for_taps(daemon, AT_FIRST)


def test_a_page_at_rest_sends_nothing(daemon, page, client):
    count = """new Promise((resolve) => {
        let sent = 0;
        WebSocket.prototype.send = () => sent++;
        setTimeout(() => resolve(sent), 500);
    })"""
    assert page.evaluate(count) == 0


def test_the_element_is_marked_while_the_button_is_blocked(daemon, page, url, client):
    assert not page.evaluate(IS_MARKED)
    client.ok("disable", button="pay")
    page.wait_until(IS_MARKED)
    lay_out(page, url)
    page.wait_until(IS_MARKED)
    client.ok("enable", button="pay")
    page.wait_until(f"!{IS_MARKED}")


def test_the_button_is_placed_again_after_a_restart_and_goes_back_with_the_page(daemon, page, client, recording):
    daemon.stop()
    daemon.start(CONFIG, "--input", recording)
    wait_for_taps(daemon, AT_FIRST)
    page.open("about:blank")
    wait_for_taps(daemon, cells(90, 0, 100, 10))


def test_a_button_is_placed_once_a_reload_makes_it_movable(daemon, page, url, recording):
    client = daemon.start(CONFIG.replace("movable: true", "enabled: false"), "--input", recording)
    lay_out(page, url)
    page.wait_until(IS_MARKED)
    daemon.config.write_text(CONFIG)
    client.ok("reload")
    wait_for_taps(daemon, AT_FIRST)


def test_a_tap_on_the_checkouts_pay_button_starts_a_payment(daemon, page, url, recording):
    config = example("checkout.yaml").replace(
        "movable: true", "movable: true\n    reveal: true\n    chatter: 0\n    quiet: 0"
    )
    client = daemon.start(config + "  taps: {region: anywhere, guard: false, reveal: true}\n", "--input", recording)
    client.ok("disable", button="pay")
    page.resize(1000, 1000)
    page.open(url)
    page.wait_for_texts("#buttons strong", "pay", "receipt", "help", "taps")
    drawn = page.evaluate("(({ left, top, right, bottom }) => [left, top, right, bottom])(pay.getBoundingClientRect())")
    points = cells(*(pixels / 10 for pixels in drawn))
    assert points
    wait_for_taps(daemon, points)
    client.ok("enable", button="pay")
    page.wait_for_texts("#approve", "Approve")
    page.wait_until(IS_MARKED)

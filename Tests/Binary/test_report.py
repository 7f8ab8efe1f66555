"""`debounced report` and `tune --history`."""

import json

import pytest

from support.browser import chromium
from support.examples import needs
from support.past import Past, kiosk_week
from support.program import write


@pytest.fixture
def past(folder):
    return Past(folder)


def report(past, *options):
    return json.loads(past.ask("report", "--json", *options).stdout)


def test_everything_is_counted_known_or_not(past):
    past.add("start", clean=False)
    for milliseconds in range(1, 101):
        past.finish("pay", past.press("pay"), duration_ms=milliseconds * 10)
    for reason in ("busy", "busy", "unsaved", "moonstruck"):
        past.press("pay", reason)
    past.finish("pay", 1, "interrupted", 900_000)
    past.finish("help", 1, "evaporated")
    past.add("eclipse")
    summary = report(past)
    pay, other = summary["buttons"]
    assert (pay["accepted"], pay["rejected"]) == (100, {"busy": 2, "unsaved": 1, "moonstruck": 1})
    assert (pay["outcomes"], other["outcomes"]) == ({"ok": 100, "interrupted": 1}, {"evaporated": 1})
    assert pay["work"] == {"count": 100, "min_ms": 10, "median_ms": 500, "p95_ms": 950, "max_ms": 1000}
    assert summary["events"] == {"accepted": 100, "rejected": 4, "finished": 102, "start": 1, "eclipse": 1}
    assert summary["unclean_starts"] == 1
    for form in ([], ["--html"]):
        text = past.ask("report", *form).stdout
        for words in ("2 busy", "1 unsaved", "1 moonstruck", "1 interrupted", "1 evaporated", "1 eclipse", "power cut"):
            assert words in text


def test_the_advice_is_that_of_tune_and_a_press_counts_once(past):
    for _ in range(5):
        past.press("pay", gap_ms=60_000)
        past.bounce("pay", 24)
        past.press("pay", action="release", gap_ms=900)
        past.press("pay", "cooldown", gap_ms=600)
        past.press("pay", device=None, gap_ms=1)
        past.press("pay", repeat=True)
    (pay,) = report(past)["buttons"]
    assert (pay["presses"], pay["bounces"]["count"]) == (10, 5)
    assert pay["repeats"] == {"count": 5, "min_ms": 600, "max_ms": 600}
    assert pay["advice"] == {"action": "press", "chatter_ms": 40, "cooldown_ms": 800}
    (tuned,) = json.loads(past.ask("tune", "--history", "--json").stdout)
    assert (tuned["button"], tuned["chatter_ms"], tuned["cooldown_ms"], tuned["gaps"]) == ("pay", 40, 800, pay["gaps"])
    for command in (["report"], ["report", "--html"], ["tune", "--history"]):
        text = past.ask(*command).stdout
        assert "chatter: 40ms" in text and "quiet: 800ms" in text


@pytest.mark.parametrize(
    ("presses", "bounces", "trend"),
    [
        (400, lambda press: press % (40 if press < 200 else 4) == 0, "rising"),
        (400, lambda press: 1 if press < 200 else 3, "rising"),
        (400, lambda press: press % (4 if press < 200 else 40) == 0, "falling"),
        (400, lambda press: press % 4 == 0, "steady"),
        (400, lambda press: 30 * (press == 390), "steady"),
        (19, lambda press: press > 9, "unknown"),
    ],
)
def test_whether_chatter_is_rising(past, presses, bounces, trend):
    for press in range(presses):
        past.press("pay")
        for _ in range(bounces(press)):
            past.bounce("pay", 5)
    assert report(past)["buttons"][0]["chatter"]["trend"] == trend


def test_a_period_limits_it_and_an_empty_one_says_so(past):
    for _ in range(3):
        past.press("pay")
        past.wait(days=1)
    assert report(past, "--since", "2026-03-03", "--until", "2026-03-03")["buttons"][0]["accepted"] == 1
    for command in (["report"], ["report", "--json"], ["report", "--html"], ["tune", "--history"]):
        assert "the history runs from 2026-03-02" in past.ask(*command, "--until", "2026-03-01").stderr


def test_absurd_numbers_and_a_clock_in_1970_do_no_harm(past):
    for number in (9.2e15, -9.2e15, 1e300, -1, "soon") * 2:
        past.press("pay", gap_ms=number)
        past.bounce("pay", number)
        past.finish("pay", 1, duration_ms=number)
    past.save()
    for row, time in enumerate((0, 2**63 - 1, -(2**63)), 1):
        past.change(f"UPDATE events SET time = {time} WHERE id = {row}")
    assert report(past)["buttons"][0]["accepted"] == 10
    assert len(past.ask("report", "--html").stdout) < 50_000
    assert len(past.ask("history", "--csv").stdout.splitlines()) == 31


@needs("chromium")
def test_the_page_stands_alone_fits_a_phone_and_keeps_names_as_text(folder):
    name = '<img src=x onerror="alert(1)">&amp;' + "w" * 60
    past = kiosk_week(folder)
    past.press(name, "</dd><script>1</script>")
    path = write(folder / "report.html", past.ask("report", "--html").stdout)
    (folder / "profile").mkdir()
    with chromium(folder / "profile") as page:
        page.resize(360, 700)
        page.open(path.as_uri())
        assert page.texts("section[id] h2") == ["ticket chatter is rising", "pay", "help", name]
        assert page.evaluate("document.querySelectorAll('script, link, [src]').length") == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert len(page.texts("#button-0 rect.accepted")) == 7

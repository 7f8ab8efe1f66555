"""What a real app makes of real gestures, with no daemon and then behind the installed service.

A change of configuration is slow, so the tests stand in the order of theirs.
"""

import os
import re

import pytest

from support import gestures as g
from support.customer import Seen
from support.desktop import clone_identity
from support.examples import example
from support.hand import Sample
from support.program import ROOT, run
from support.service import crash
from support.wait import wait_for


def documented(page, heading):
    """The first configuration under a heading."""
    return re.search(rf"^## {heading}\n.*?^```yaml\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)[1]


SHORT_FORM = documented("docs/kiosk.md", "Without the helper")
TREMOR = documented("docs/kiosk.md", "Hands that shake")
KIOSK = example("rectangles.yaml")
EXEMPT_LIST = SHORT_FORM.replace(
    "buttons: {", "buttons: {list: {region: {x: 40%, y: 0%, width: 30%, height: 70%}, guard: false}, "
)

ITEM, PAY, MORE, KEY_1, BLANK = (8, 19), (71, 80), (88, 57), (12, 37), (85, 25)
LIST_FOOT, LIST_MIDDLE = (54, 62), (54, 36)

MASHES = [g.double_tap, g.firm_press_and_tap, g.firm_mash, g.wandering_mash, g.stray_sample]
CLUMSY_TAPS = [g.two_fingers, g.roll, g.long_press]
SCROLLS = [g.scroll, g.after_a_tap(g.scroll)]
# Under `anywhere` these begin with a finger withheld, and go less far than with no daemon. The manual says so.
LATE_FLING, LATE_PINCHES = g.after_a_tap(g.fling), [g.after_a_tap(g.pinch), g.close_pinch]
WHOLE_FLINGS = [g.fling, g.after_a_tap(g.long_fling)]
FLINGS, PINCHES = [*WHOLE_FLINGS, LATE_FLING], [g.pinch, *LATE_PINCHES]
TYPING = {g.same_key_twice: ["1", "1"], g.next_key_at_once: ["1", "2"]}

# The clicks and menus that each gesture gives with no daemon.
UNGUARDED = {
    g.double_tap: (2, 0),
    g.firm_press_and_tap: (2, 0),
    g.firm_mash: (6, 0),
    g.wandering_mash: (13, 0),
    g.tremor: (3, 0),
    g.tap_and_slide: (2, 0),
    g.stray_sample: (1, 0),
    g.two_fingers: (1, 0),
    g.roll: (1, 0),
    g.long_press: (1, 1),
}
IS_CHROMIUM = os.environ.get("DESKTOP") == "chromium"
if IS_CHROMIUM:
    # It takes a finger that moves for a scroll.
    UNGUARDED |= {g.tremor: (2, 0), g.tap_and_slide: (1, 0), g.stray_sample: (0, 0), g.roll: (0, 0)}
    UNGUARDED |= {g.two_fingers: (0, 1), g.long_press: (0, 1)}


def each(gestures):
    return pytest.mark.parametrize("gesture", gestures, ids=lambda gesture: gesture.__name__)


def perform(customer, gesture):
    """Makes a gesture on the control that it is meant for."""
    if gesture in SCROLLS + FLINGS:
        return customer.does(gesture, LIST_FOOT, until="scroll")
    if gesture in PINCHES:
        return customer.does(gesture, LIST_MIDDLE)
    return customer.does(gesture, KEY_1 if gesture in TYPING else ITEM)


def rest_a_finger(customer):
    customer.glass.play([Sample(0, 5, BLANK)])


@pytest.fixture(scope="session")
def control(session_customer, request):
    """What the app sees with no daemon, for each gesture that a selected test makes."""
    cases = (item.callspec.params for item in request.session.items if hasattr(item, "callspec"))
    gestures = dict.fromkeys(case["gesture"] for case in cases if "gesture" in case)
    session_customer.use(None)
    return {gesture: perform(session_customer, gesture) for gesture in gestures}


def assert_one_click(customer, control, gesture, name, place):
    assert customer.does(gesture, place) == Seen(clicks=[name])
    assert (len(control[gesture].clicks), control[gesture].menus) == UNGUARDED[gesture]


def is_same_motion(seen, unguarded, gesture):
    if gesture in PINCHES:
        return unguarded.zoom > 1.5 and seen.zoom == pytest.approx(unguarded.zoom, rel=0.13)
    if gesture in FLINGS:
        # The finger travels 350 px at most. The rest comes from its speed, which the app can only estimate.
        return unguarded.scroll > 400 and seen.scroll == pytest.approx(unguarded.scroll, rel=0.35)
    return unguarded.scroll > 250 and seen.scroll == pytest.approx(unguarded.scroll, abs=5)


def assert_same_motion(customer, control, gesture, config):
    """An emulated app drops frames now and then, so a pair that differs is measured again, twice at most."""
    unguarded = control[gesture]
    for attempt in range(3):
        if attempt:
            customer.use(None)
            unguarded = perform(customer, gesture)
        customer.use(config)
        seen = perform(customer, gesture)
        assert (seen.clicks, seen.menus) == (unguarded.clicks, 0)
        if is_same_motion(seen, unguarded, gesture):
            return
    pytest.fail(f"the app saw {seen}, and {unguarded} with no daemon")


def test_with_no_daemon_a_stuck_contact_takes_every_click(customer, control):
    customer.use(None)
    assert "pay" not in customer.does(g.tap, PAY, prepare=lambda: rest_a_finger(customer)).clicks


@each(MASHES)
def test_the_short_form_clicks_once(customer, control, gesture):
    customer.use(SHORT_FORM)
    assert_one_click(customer, control, gesture, "item", ITEM)


@each([*SCROLLS, *WHOLE_FLINGS, g.pinch])
def test_the_short_form_leaves_scroll_and_zoom_alone(customer, control, gesture):
    assert_same_motion(customer, control, gesture, SHORT_FORM)


@each([LATE_FLING, *LATE_PINCHES])
def test_a_gesture_that_begins_withheld_still_scrolls_or_zooms(customer, control, gesture):
    customer.use(SHORT_FORM)
    seen = perform(customer, gesture)
    assert (seen.clicks, seen.menus) == (control[gesture].clicks, 0)
    assert seen.zoom > 1.1 if gesture in PINCHES else seen.scroll > 150


@each([g.tap_and_slide])
def test_without_a_rectangle_a_slide_reaches_the_app(customer, control, gesture):
    """It may be a scroll. GTK takes it for a click, which is why the manual asks for a rectangle."""
    customer.use(SHORT_FORM)
    assert perform(customer, gesture) == control[gesture]


@each([LATE_FLING, *LATE_PINCHES])
def test_an_exempt_rectangle_gives_those_gestures_whole(customer, control, gesture):
    assert_same_motion(customer, control, gesture, EXEMPT_LIST)


@each([g.tremor])
def test_the_setting_for_tremor_clicks_once(customer, control, gesture):
    customer.use(TREMOR)
    assert_one_click(customer, control, gesture, "item", ITEM)


@each([*MASHES, *CLUMSY_TAPS, g.tap_and_slide])
def test_the_kiosk_pays_once(customer, control, gesture):
    customer.use(KIOSK)
    assert_one_click(customer, control, gesture, "pay", PAY)


@each([*MASHES, g.two_fingers, g.roll])
def test_the_kiosk_clicks_any_other_control_once(customer, control, gesture):
    customer.use(KIOSK)
    assert_one_click(customer, control, gesture, "item", ITEM)


@each(SCROLLS + WHOLE_FLINGS)
def test_the_kiosk_leaves_scroll_alone(customer, control, gesture):
    assert_same_motion(customer, control, gesture, KIOSK)


@each(TYPING)
def test_the_kiosks_keypad_gives_every_digit(customer, control, gesture):
    customer.use(KIOSK)
    assert perform(customer, gesture) == control[gesture] == Seen(clicks=TYPING[gesture])


def test_the_kiosks_stepper_counts_every_tap(customer):
    customer.use(KIOSK)
    assert customer.does(g.double_tap, MORE) == Seen(clicks=["more", "more"])


def assert_pays_once(customer, prepare):
    """A double tap, so that one click shows both a live screen and a daemon on guard."""
    seen = customer.does(g.double_tap, PAY, prepare=prepare)
    assert seen.clicks.count("pay") == 1
    assert seen.lost == 0


def test_a_tap_beside_a_stuck_contact_clicks(customer):
    def prepare():
        with customer.connect() as client:
            client.ok("subscribe", events=["stuck"])
            rest_a_finger(customer)
            client.event("stuck", down=True)

    customer.use(KIOSK)
    assert_pays_once(customer, prepare)


def test_a_tap_clicks_after_a_start_with_a_finger_down(customer):
    def prepare():
        customer.use(None)
        rest_a_finger(customer)
        customer.systemctl("start", KIOSK)
        wait_for(customer.glass.is_grabbed, "the grab")

    # First beside that finger, and then after it has come up.
    assert_pays_once(customer, prepare)
    assert_pays_once(customer, None)


def test_a_tap_clicks_after_a_reload_with_a_finger_down(customer):
    def prepare():
        customer.use(KIOSK)
        rest_a_finger(customer)
        customer.systemctl("reload", KIOSK.replace("    size:", "    radius: 9%\n    size:"))
        wait_for(customer.glass.is_grabbed, "the grab")
        customer.glass.lift_all()

    assert_pays_once(customer, prepare)


def test_a_tap_during_a_restart_and_one_straight_after_it_click(customer):
    def prepare():
        run("systemctl", "restart", "--no-block", "debounced")
        wait_for(lambda: not customer.glass.is_grabbed(), "the grab to end")
        customer.glass.play(g.tap(*ITEM))
        wait_for(customer.glass.is_grabbed, "the grab")

    customer.use(KIOSK)
    clone = clone_identity(customer.glass)
    assert customer.does(g.double_tap, PAY, prepare=prepare) == Seen(clicks=["item", "pay"])
    assert clone_identity(customer.glass) == clone


def test_a_tap_clicks_after_kill_9_with_a_finger_down(customer):
    def prepare():
        customer.use(KIOSK)
        rest_a_finger(customer)
        crash()
        wait_for(customer.glass.is_grabbed, "the grab")
        customer.glass.lift_all()

    assert_pays_once(customer, prepare)

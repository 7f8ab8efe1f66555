"""What people do to a screen. Each gesture takes the place where it begins, in percent, and gives its samples."""

from support.hand import Sample


def slack(ms):
    """How far a gap between frames may be off before the gesture is another one."""

    def mark(gesture):
        gesture.slack = ms
        return gesture

    return mark


def press(x, y, start=0, length=70, finger=0):
    return [Sample(start, finger, (x, y)), Sample(start + length, finger, None)]


def stroke(x, y, right=0, down=0, start=0, steps=10, every=20, rest=10, finger=0):
    """A straight line at an even speed. The finger comes up `rest` after it has arrived."""
    places = [(x + right * step / steps, y + down * step / steps) for step in range(steps + 1)]
    samples = [Sample(start + step * every, finger, place) for step, place in enumerate(places)]
    return [*samples, Sample(samples[-1].ms + rest, finger, None)]


def after_a_tap(gesture):
    @slack(gesture.slack)
    def both(x, y):
        return press(x, y) + [Sample(each.ms + 200, each.finger, each.place) for each in gesture(x, y)]

    both.__name__ = f"{gesture.__name__}_after_a_tap"
    return both


@slack(60)
def tap(x, y):
    return press(x, y)


@slack(50)
def double_tap(x, y):
    return press(x, y) + press(x + 1, y, start=200)


@slack(30)
def firm_press_and_tap(x, y):
    return press(x, y, length=450) + press(x + 1, y, start=550)


@slack(40)
def firm_mash(x, y):
    return [sample for n in range(6) for sample in press(x + n % 2, y, start=550 * n, length=420)]


@slack(60)
def wandering_mash(x, y):
    """There and back over 20% of the screen."""
    offsets = [0, 5, 10, 15, 20, 15, 10, 5, 0, 5, 10, 15, 20]
    return [sample for n, right in enumerate(offsets) for sample in press(x + right, y, start=250 * n)]


@slack(9)
def stray_sample(x, y):
    """It comes late and lasts 30 ms, since a Chromium that is busy merges it with the next."""
    return [*press(x, y, length=200), Sample(130, 0, (50, 97)), Sample(160, 0, (x, y + 0.1))]


@slack(40)
def two_fingers(x, y):
    return press(x, y, length=110) + press(x + 10, y, start=10, length=90, finger=1)


@slack(60)
def roll(x, y):
    return stroke(x, y, right=4, steps=4, every=30, rest=30)


@slack(200)
def long_press(x, y):
    return press(x, y, length=3000)


@slack(30)
def tremor(x, y):
    """A press that shakes over 9% of the screen and bounces off it, and another after a pause."""
    shaking = stroke(x, y, right=9, steps=3, every=40, rest=20)
    return shaking + press(x + 6, y, start=240, length=100) + press(x + 2, y, start=950, length=120)


@slack(40)
def tap_and_slide(x, y):
    return press(x, y) + stroke(x, y, right=10, start=200, steps=5, rest=30)


@slack(60)
def scroll(x, y):
    """The finger stops before it comes up, so the list does too."""
    return stroke(x, y, down=-40, every=30, rest=300)


@slack(10)
def fling(x, y):
    return stroke(x, y, down=-30, steps=8, every=20)


@slack(10)
def long_fling(x, y):
    return stroke(x, y, down=-45, steps=14, every=20)


@slack(60)
def pinch(x, y):
    both = {"steps": 15, "every": 30, "rest": 200}
    return stroke(x, y, down=-15, **both) + stroke(x, y + 20, down=15, finger=1, **both)


@slack(60)
def close_pinch(x, y):
    """The second finger lands beside the first, and stays still."""
    return stroke(x, y, down=-24, steps=12, every=30, rest=200) + press(x, y + 6, length=560, finger=1)


def unpinch(x, y):
    both = {"steps": 8, "every": 30, "rest": 200}
    return stroke(x, y - 20, down=30, **both) + stroke(x, y + 45, down=-30, finger=1, **both)


@slack(25)
def same_key_twice(x, y):
    return press(x, y, length=60) + press(x, y, start=120, length=60)


@slack(9)
def next_key_at_once(x, y):
    """The second key is within the default `radius` and `chatter` of the first one's lift."""
    return press(x, y, length=60) + press(x + 6, y, start=80, length=60)

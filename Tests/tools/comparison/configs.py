"""Random configurations for the random recordings. Nearly all are valid; `check` has the last word."""

from random import Random
from typing import Any

from .streams import KEYS, LONG, SHORT

Settings = dict[str, Any]

SCENES = "default", "second", "third"
WHILE_BUSY = ["reject", "queue", "restart", "parallel", "gather"]
KEY_INPUTS: list[str | list[str]] = [
    *KEYS[:-1],
    *("KEY_A", "KEY_B", "any", "any", "BTN_STYLUS", "SW_LID", "ABS_HAT0X-", "ABS_HAT0X+"),
    *("REL_WHEEL+", "REL_WHEEL-", "REL_DIAL+"),
    *("KEY_LEFTCTRL+KEY_A", "KEY_A+KEY_B", "KEY_LEFTCTRL+KEY_LEFTSHIFT+KEY_A", "KEY_LEFTSHIFT+KEY_C"),
    ["KEY_B", "KEY_C"],
    ["KEY_A", "REL_WHEEL+"],
]
RECTANGLES = (0, 0, 50, 50), (50, 0, 50, 50), (0, 50, 100, 50), (20, 20, 10, 10), (25, 25, 50, 50), (0, 0, 100, 100)


class Author:
    """Writes one configuration. How much it sets varies, since a crowd of guards would reject everything."""

    def __init__(self, random: Random, kinds: list[str]) -> None:
        self._random, self._kinds = random, kinds
        self._richness = random.choice((0.4, 1, 1, 1.8))
        self._has_scenes = random.random() < 0.35
        self._within = self._some(within=(0.5, durations(*LONG)))

    def configuration(self, filtered: set[int]) -> Settings:
        """`filtered` holds indexes into `kinds`."""
        devices = {kind: self._device(kind, index in filtered) for index, kind in enumerate(self._kinds)}
        buttons = {f"b{index}": self._button() for index in range(self._random.randint(1, 7))}
        defaults = self._timing() | self._guards() if self._chance(0.25) else {}
        return {"devices": devices, "defaults": defaults, "buttons": buttons}

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability * self._richness

    def _some(self, **choices: tuple[float, list[Any]]) -> Settings:
        return {name: self._random.choice(values) for name, (odds, values) in choices.items() if self._chance(odds)}

    def _device(self, kind: str, is_filtered: bool) -> Settings:
        access = "filter" if is_filtered else self._random.choice(("observe", "observe", "exclusive"))
        device: Settings = {"name": f"Case {kind}", "access": access}
        if self._chance(0.2 if is_filtered else 0.05):
            device["wake"] = {"after": self._random.choice(durations(*LONG[2:], 600_000))}
            device["wake"] |= self._some(grace=(0.6, durations(0, *LONG[:3])), run=(0.3, [["true"]]))
        if kind != "keyboard":
            device |= self._some(rotate=(0.1, [90, 180, 270]), radius=(0.2, [0, "1%", "30%"]))
        return device

    def _input(self) -> Settings:
        random = self._random
        kind = random.choice(self._kinds)
        place: Settings = {"device": kind} if kind == "touchpad" or random.random() < 0.15 else {}
        if kind == "keyboard" or random.random() < 0.1:
            return place | {"key": random.choice(KEY_INPUTS)}
        sides = zip(("x", "y", "width", "height"), random.choice(RECTANGLES), strict=True)
        return place | {"region": "anywhere" if random.random() < 0.35 else {side: f"{n}%" for side, n in sides}}

    def _button(self) -> Settings:
        random = self._random
        button: Settings = {"inputs": [self._input(), self._input()]} if self._chance(0.15) else self._input()
        button |= self._some(consume=(0.1, [True]), reveal=(0.5, [True]), led=(0.1, ["LED_SCROLLL"]))
        if self._has_scenes and random.random() < 0.5:
            button["scenes"] = random.sample(SCENES, random.randint(1, 2))
        if random.random() < 0.08:
            return button | {"guard": False} | self._gesture("press") | self._work(may_ack=False)
        button |= self._timing() | self._some(group=(0.35, ["g", "g", "h"]))
        gestures = random.choices(("press", "tap", "hold"), (5, 3, 2), k=random.choice((1, 1, 1, 2, 3, 4)))
        actions = [self._action(gesture) for gesture in gestures]
        waits = any(each.get("while_busy") in ("queue", "gather") for each in actions)
        if "press" in gestures and not waits and self._chance(0.3):
            actions.append({"gesture": "release"} | self._some(run=(0.6, [["true"]])))
        if len(actions) == 1:
            return button | actions[0]
        button |= self._guards() if self._chance(0.2) else {}
        return button | {"actions": {f"a{index}": action for index, action in enumerate(actions)}}

    def _action(self, gesture: str) -> Settings:
        action = self._gesture(gesture) | self._guards() | self._work(may_ack=True)
        if "run" in action or "ack" in action:
            action |= self._some(while_busy=(0.7, WHILE_BUSY))
        return action | self._some(once=(0.05, [True]), enabled=(0.03, [False]))

    def _gesture(self, gesture: str) -> Settings:
        if gesture == "tap":
            taps = self._random.choice((1, 1, 2, 2, 3))
            return {"gesture": "tap", "taps": taps} | (self._within if taps > 1 else {})
        if gesture == "hold":
            return {"gesture": "hold", "after": self._random.choice(durations(*LONG))}
        return self._some(repeat=(0.15, [{"after": "100ms", "every": "50ms"}, {"every": "200ms"}]))

    def _timing(self) -> Settings:
        return self._some(chatter=(0.4, durations(0, 0, *SHORT)), min_press=(0.15, durations(*SHORT)))

    def _guards(self) -> Settings:
        return self._some(
            cooldown=(0.55, durations(0, 0, 0, *LONG)),
            quiet=(0.15, durations(*LONG)),
            settle=(0.13, durations(*LONG)),
            limit=(0.13, [3, 20, "2/500ms", "3/1s", "1/200ms", "off"]),
        )

    def _work(self, may_ack: bool) -> Settings:
        work = self._some(run=(0.5, [["true"], "true"]), ack=(0.15 * may_ack, [*durations(*LONG), "forever"]))
        work |= self._some(timeout=(0.15, durations(*LONG))) if "run" in work else {}
        work |= self._some(on_reject=(0.1, [["true"]]))
        if self._has_scenes and self._random.random() < 0.5:
            work["set_scene"] = self._random.choice(SCENES)
        return work


def durations(*milliseconds: int) -> list[str]:
    return [f"{each}ms" for each in milliseconds]

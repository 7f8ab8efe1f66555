"""Configurations of any size, and recordings of any length in which every press is accepted."""

import itertools
import json
import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import events as e
import presses
from presses import SCREEN, Place, Press

FEW, MANY = 400, 4000
GRIDS = {FEW: (20, 20), MANY: (80, 50)}
CHORD_KEYS = range(10, 110)
PAIRS = random.Random(0).sample(list(itertools.combinations(CHORD_KEYS, 2)), MANY)

# A press and its release then take longer than the default cooldown.
FRAME_SECONDS = 0.3

Settings = dict[str, object]


@dataclass(frozen=True)
class Workload:
    """One filtered device. `buttons` gives as many buttons as it is asked for."""

    name: str
    description: str
    buttons: Callable[[int], list[Settings]]
    presses: Callable[[], Iterator[Press]]
    entry: Settings = field(default_factory=dict)

    def write_config(self, buttons: int, folder: Path) -> Path:
        named = {f"b{index:04}": button for index, button in enumerate(self.buttons(buttons))}
        devices = {"device": {"name": "Benchmark", "access": "filter", **self.entry}}
        path = folder / "config.yaml"
        path.write_text(json.dumps({"devices": devices, "buttons": named}, indent=1))
        return path

    def frames(self, count: int) -> Iterator[e.Frame]:
        return itertools.chain.from_iterable(itertools.islice(self.presses(), count))

    def write_recording(self, count: int, folder: Path, frame_seconds: float = FRAME_SECONDS) -> Path:
        path = folder / "input.evemu"
        with path.open("w") as file:
            file.write(self.description)
            for index, frame in enumerate(self.frames(count)):
                for kind, code, value in (*frame, e.REPORT):
                    file.write(f"E: {index * frame_seconds:.6f} {kind:04x} {code:04x} {value:04d}\n")
        return path


def mask_lines(prefix: str, bits: Iterable[int]) -> str:
    mask = sum(1 << bit for bit in bits)
    data = mask.to_bytes(8 * (mask.bit_length() // 64 + 1), "little")
    return "".join(f"{prefix} {data[start : start + 8].hex(' ')}\n" for start in range(0, len(data), 8))


def header(properties: list[int], codes: dict[int, list[int]]) -> str:
    text = "# EVEMU 1.3\nN: Benchmark\nI: 0003 1209 0001 0001\n" + mask_lines("P:", properties)
    masks = {e.EV_SYN: [e.EV_SYN, *codes], **codes}
    return text + "".join(mask_lines(f"B: {kind:02x}", bits) for kind, bits in masks.items())


def screen(*axes: int) -> str:
    ranges = "".join(f"A: {axis:02x} 0 {9 if axis == e.ABS_MT_SLOT else SCREEN - 1} 0 0 0\n" for axis in axes)
    return header([e.INPUT_PROP_DIRECT], {e.EV_KEY: [e.BTN_TOUCH], e.EV_ABS: list(axes)}) + ranges


def grid(count: int, **settings: object) -> list[Settings]:
    """Regions that cover the screen, row by row."""
    columns, rows = GRIDS[count]
    width, height = 100 / columns, 100 / rows
    return [
        {"region": {"x": f"{x * width}%", "y": f"{y * height}%", "width": f"{width}%", "height": f"{height}%"}}
        | settings
        for y, x in itertools.product(range(rows), range(columns))
    ]


def centres() -> Iterator[Place]:
    """Goes round the same 400 places, whatever the grid, in even and odd columns by turns."""
    across, down = (range(SCREEN // cells // 2, SCREEN, SCREEN // cells) for cells in GRIDS[FEW])
    halves = (random.Random(odd).sample(list(itertools.product(across[odd::2], down)), FEW // 2) for odd in (0, 1))
    return itertools.cycle(itertools.chain(*zip(*halves, strict=True)))


def chords(count: int) -> list[Settings]:
    return [{"key": f"{first}+{second}"} for first, second in PAIRS[:: MANY // count]]


def chord_presses() -> Iterator[Press]:
    """Goes round the same 400 pairs, which lie evenly through the larger file."""
    for pair in itertools.cycle(PAIRS[:: MANY // FEW]):
        yield [[(e.EV_KEY, key, value)] for value in (1, 0) for key in pair]


def on_grid(name: str, buttons: Callable[[int], list[Settings]]) -> Workload:
    return Workload(name, MULTITOUCH_SCREEN, buttons, lambda: presses.multitouch_taps(centres()))


KEYBOARD = header([], {e.EV_KEY: [*CHORD_KEYS, e.KEY_F13]})
MULTITOUCH_SCREEN = screen(
    e.ABS_X, e.ABS_Y, e.ABS_MT_SLOT, e.ABS_MT_POSITION_X, e.ABS_MT_POSITION_Y, e.ABS_MT_TRACKING_ID
)

REGIONS = on_grid("regions", grid)
GROUP = on_grid("buttons of one group", lambda count: grid(count, group="all"))
GROUP_WITHOUT_COOLDOWN = on_grid("buttons of one group with cooldown: 0", lambda n: grid(n, group="all", cooldown=0))
CHORDS = Workload("chords", KEYBOARD, chords, chord_presses)

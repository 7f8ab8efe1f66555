"""Configurations of any size, and recordings of any length in which every press is accepted."""

import itertools
import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

import events as e

FEW, MANY = 400, 4000
GRIDS = {FEW: (20, 20), MANY: (80, 50)}
SCREEN = 4000
CHORD_KEYS = range(10, 110)
FRAME_SECONDS = 0.05

Frame = list[e.Event]


class Regions:
    """A grid that covers a touchscreen. Taps go round the same 400 places, whatever the grid."""

    name = "regions"

    def buttons(self, count: int) -> list[dict[str, object]]:
        columns, rows = GRIDS[count]
        width, height = 100 / columns, 100 / rows
        return [
            {"region": {"x": f"{x * width}%", "y": f"{y * height}%", "width": f"{width}%", "height": f"{height}%"}}
            for y, x in itertools.product(range(rows), range(columns))
        ]

    def description(self) -> str:
        axes = "".join(f"A: {axis:02x} 0 {SCREEN - 1} 0 0 0\n" for axis in (e.ABS_X, e.ABS_Y))
        return header([e.INPUT_PROP_DIRECT], {e.EV_KEY: [e.BTN_TOUCH], e.EV_ABS: [e.ABS_X, e.ABS_Y]}) + axes

    def presses(self) -> Iterator[list[Frame]]:
        across, down = (range(SCREEN // cells // 2, SCREEN, SCREEN // cells) for cells in GRIDS[FEW])
        for x, y in itertools.cycle(random.Random(0).sample(list(itertools.product(across, down)), FEW)):
            landing = [(e.EV_ABS, e.ABS_X, x), (e.EV_ABS, e.ABS_Y, y), (e.EV_KEY, e.BTN_TOUCH, 1)]
            yield [landing, [(e.EV_KEY, e.BTN_TOUCH, 0)]]


class Chords:
    """Pairs from 100 keys. Presses go round the same 400, which lie evenly through the larger file."""

    name = "chords"
    pairs = random.Random(0).sample(list(itertools.combinations(CHORD_KEYS, 2)), MANY)

    def buttons(self, count: int) -> list[dict[str, object]]:
        return [{"key": f"{first}+{second}"} for first, second in self.pairs[:: MANY // count]]

    def description(self) -> str:
        return header([], {e.EV_KEY: list(CHORD_KEYS)})

    def presses(self) -> Iterator[list[Frame]]:
        for pair in itertools.cycle(self.pairs[:: MANY // FEW]):
            yield [[(e.EV_KEY, key, value)] for value in (1, 0) for key in pair]


Workload = Regions | Chords


def mask_lines(prefix: str, bits: Iterable[int]) -> str:
    mask = sum(1 << bit for bit in bits)
    data = mask.to_bytes(8 * (mask.bit_length() // 64 + 1), "little")
    return "".join(f"{prefix} {data[start : start + 8].hex(' ')}\n" for start in range(0, len(data), 8))


def header(properties: list[int], codes: dict[int, list[int]]) -> str:
    text = "# EVEMU 1.3\nN: Benchmark\nI: 0003 1209 0001 0001\n" + mask_lines("P:", properties)
    masks = {e.EV_SYN: [e.EV_SYN, *codes], **codes}
    return text + "".join(mask_lines(f"B: {kind:02x}", bits) for kind, bits in masks.items())


def write_config(workload: Workload, buttons: int, folder: Path) -> Path:
    path = folder / f"{workload.name}-{buttons}.yaml"
    named = {f"b{index:04}": button for index, button in enumerate(workload.buttons(buttons))}
    path.write_text(json.dumps({"buttons": named}, indent=1))
    return path


def write_recording(workload: Workload, presses: int, folder: Path) -> Path:
    path = folder / f"{workload.name}-{presses}.evemu"
    with path.open("w") as file:
        file.write(workload.description())
        for index, frame in enumerate(itertools.chain.from_iterable(itertools.islice(workload.presses(), presses))):
            for kind, code, value in (*frame, e.REPORT):
                file.write(f"E: {index * FRAME_SECONDS:.6f} {kind:04x} {code:04x} {value:04d}\n")
    return path

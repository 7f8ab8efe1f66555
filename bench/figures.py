"""A measured figure, and the table of them. As a program, prints the figures in a file."""

import json
import sys
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    """One with no `limit` is there for comparison. Missing an `aim` fails nothing.

    `basis` holds the measurements behind a ratio.
    """

    name: str
    value: float
    unit: str = ""
    limit: float | None = None
    basis: str = ""
    aim: float | None = None

    @property
    def missed(self) -> bool:
        return self.limit is not None and self.value > self.limit

    def cells(self) -> tuple[str, ...]:
        value = f"{self.value:.3f}" if isinstance(self.value, float) else f"{self.value:,}"
        target = "" if self.limit is None else f"<= {self.limit:,.4g}{self.unit}"
        target += "" if self.aim is None else f", aim {self.aim:g}"
        verdict = "" if self.limit is None else "MISS" if self.missed else "ok"
        return self.name, value + self.unit, target, verdict, self.basis


def ratio(
    name: str, own: float, other: float, unit: str, limit: float | None = None, aim: float | None = None
) -> Figure:
    return Figure(name, own / other, "x", limit, f"{own:,.0f} / {other:,.0f} {unit}", aim)


def append(figures: Iterable[Figure], path: Path) -> None:
    with path.open("a") as file:
        file.writelines(json.dumps(asdict(figure)) + "\n" for figure in figures)


def table(figures: Iterable[Figure]) -> str:
    rows = [("Figure", "Measured", "Target", "", "From"), *(figure.cells() for figure in figures)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def main(path: Path) -> int:
    figures = [Figure(**json.loads(line)) for line in path.read_text().splitlines()]
    print(table(figures))
    return int(any(figure.missed for figure in figures))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

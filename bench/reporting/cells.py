"""Cells, and their files in bench/results."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

# Repeated runs of one cell differ by about this much.
NOISE = 0.02
FIGURES = ("unit", "ours", "peer", "theirs", "ratio", "target")


@dataclass(frozen=True)
class Cell:
    suite: str
    labels: dict[str, str]
    unit: str
    ours: float
    peer: str | None = None
    theirs: float | None = None
    ratio: float | None = None
    target: float | None = None

    @property
    def share_of_target(self) -> float:
        return self.ratio / self.target if self.ratio is not None and self.target else float("inf")

    @property
    def misses(self) -> bool:
        """Whether it falls short of its target by more than noise."""
        return self.share_of_target < 1 - NOISE

    def describe(self, leave_out: Sequence[str] = ()) -> str:
        return ", ".join(f"{name} {value}" if value[:1].isdigit() else value
                         for name, value in self.labels.items()
                         if value != "-" and name not in leave_out)


@dataclass(frozen=True)
class Results:
    """One run of one suite."""
    machine: dict[str, str]
    cells: list[Cell]


def parse_lines(text: str) -> list[Cell]:
    cells = []
    for line in filter(str.strip, text.splitlines()):
        try:
            fields = json.loads(line)
            cells.append(Cell(fields["suite"],
                              {name: str(value) for name, value in fields["labels"].items()},
                              **{name: fields[name] for name in FIGURES if name in fields}))
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"not a cell ({error!r}): {line[:200]}") from error
    return cells


def select(cells: Iterable[Cell], filters: Mapping[str, Sequence[str]]) -> list[Cell]:
    return [cell for cell in cells
            if all(cell.labels.get(name) in values for name, values in filters.items())]


def worst_first(cells: Iterable[Cell]) -> list[Cell]:
    return sorted((cell for cell in cells if cell.misses), key=lambda cell: cell.share_of_target)


def save(path: Path, results: Results) -> None:
    """Names the columns once and puts each cell on a line, which keeps files and diffs small."""
    names = list(dict.fromkeys(name for cell in results.cells for name in cell.labels))
    rows = []
    for cell in results.cells:
        figures = [getattr(cell, name) for name in FIGURES]
        rounded = [float(f"{item:.4g}") if isinstance(item, float) else item for item in figures]
        rows.append(json.dumps([*map(cell.labels.get, names), *rounded], separators=(",", ":")))
    head = json.dumps({"machine": results.machine, "labels": names, "figures": FIGURES})
    path.write_text(head[:-1] + ', "cells": [\n' + ",\n".join(rows) + "\n]}\n", encoding="utf-8")


def load(path: Path) -> Results:
    stored = json.loads(path.read_text(encoding="utf-8"))
    names = stored["labels"]
    return Results(stored["machine"], [
        Cell(path.stem, {name: value for name, value in zip(names, row) if value is not None},
             **dict(zip(stored["figures"], row[len(names):])))
        for row in stored["cells"]])

"""Fills the markers in Markdown pages. bench/README.md describes them."""

import math
import re
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence

from .cells import Cell, Results, select, worst_first

MARKED = re.compile(r"(<!-- (cells|targets|misses|machine):? ?([^\n]*?) -->\n).*?(<!-- end -->)",
                    re.DOTALL)
HEADINGS = {"alg": "Algorithm", "cpu": "Instructions", "ours": "Quern", "peer": "Best peer",
            "theirs": "Peer"}
NUMBER = re.compile(r"\**[\d.]|$")


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    value = float(f"{value:.3g}") if value < 1000 else value
    return f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}" if value > 0 else "0"


def field_text(cell: Cell, field: str, with_unit: bool = False) -> str:
    value = getattr(cell, "ratio" if field == "percent" else field)
    if value is None or isinstance(value, str):
        return value or ""
    if field == "ratio":
        return f"**{figure(value)}×**" if cell.misses else f"{figure(value)}×"
    if field == "percent":
        return f"{value:.0%}"
    if field == "target":
        return f"{value:g}×"
    return f"{figure(value)} {cell.unit}" if with_unit else figure(value)


def markdown(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---:" if all(NUMBER.match(row[i]) for row in rows) else "---"
            for i in range(len(headings))]
    return "".join("| " + " | ".join(text.replace("|", r"\|") for text in row) + " |\n"
                   for row in [headings, rule, *rows])


def named(items: Sequence[str]) -> dict[str, str]:
    """The heading of each NAME or NAME:HEADING."""
    return {name: heading or HEADINGS.get(name, name.capitalize())
            for name, _, heading in (item.partition(":") for item in items)}


def key_of(cell: Cell, labels: Sequence[str]) -> tuple[str, ...]:
    return tuple(cell.labels.get(name, "") for name in labels)


def arrange(cells: list[Cell], labels: Sequence[str],
            filters: Mapping[str, Sequence[str]]) -> list[tuple[str, ...]]:
    """Combinations of labels, in the order of the filters and then of the cells."""
    keys = list(dict.fromkeys(key_of(cell, labels) for cell in cells))

    def rank(key: tuple[str, ...], depth: int) -> int:
        if labels[depth] in filters:
            return filters[labels[depth]].index(key[depth])
        return [other[:depth + 1] for other in keys].index(key[:depth + 1])

    return sorted(keys, key=lambda key: [rank(key, depth) for depth in range(len(labels))])


def badness(cell: Cell) -> tuple[bool, float]:
    return cell.misses, -(math.inf if cell.ratio is None else cell.ratio)


def cell_table(cells: list[Cell], options: dict[str, list[str]]) -> str:
    row_labels = named(options.pop("rows"))
    column_labels = options.pop("columns", [])
    shown = named(options.pop("show", ["ratio"]))
    cells = select(cells, options)
    if not cells:
        raise ValueError("no cell matches")
    places = defaultdict(list)
    for cell in cells:
        places[key_of(cell, [*row_labels, *column_labels])].append(cell)
    one_unit = len({cell.unit for cell in cells}) == 1
    columns = arrange(cells, column_labels, options)

    def texts(key: tuple[str, ...]) -> list[str]:
        if key not in places:
            return [""]
        cell = max(places[key], key=badness)
        fields = [field_text(cell, field, not one_unit) for field in shown]
        if not column_labels:
            return fields
        rest = ", ".join(filter(None, fields[1:]))
        return [f"{fields[0]} ({rest})" if rest else fields[0]]

    if column_labels:
        headings = [" ".join(value for value in column if value != "-") for column in columns]
    else:
        headings = [f"{heading}, {cells[0].unit}" if one_unit and field in ("ours", "theirs")
                    else heading for field, heading in shown.items()]
    return markdown([*row_labels.values(), *headings],
                    [[*row, *(text for column in columns for text in texts(row + column))]
                     for row in arrange(cells, list(row_labels), options)])


def targets_table(cells: list[Cell]) -> str:
    groups = defaultdict(list)
    for cell in cells:
        if cell.target:
            build = [cell.labels["compiler"], cell.labels["cpu"]] if "cpu" in cell.labels else []
            groups[", ".join([cell.suite, *build])].append(cell)
    rows = []
    for name, group in groups.items():
        met = sum(cell.share_of_target >= 1 for cell in group)
        missed = sum(cell.misses for cell in group)
        rows.append([name, *map(str, (len(group), met, len(group) - met - missed, missed))])
    return markdown(["Suite", "Targets", "Met", "Within 2%", "Missed"], rows)


def misses_table(cells: list[Cell], options: dict[str, list[str]]) -> str:
    limit = int(options.pop("limit", ["10"])[0])
    rows = [[cell.describe(leave_out=[*options, "against"]),
             *(field_text(cell, field) for field in ("peer", "ratio", "target"))]
            for cell in worst_first(select(cells, options))[:limit]]
    return markdown(["Cell", "Against", "Ratio", "Target"], rows) if rows else "None.\n"


def machine_table(results: Mapping[str, Results]) -> str:
    facts: dict[str, dict[str, None]] = defaultdict(dict)
    for run in results.values():
        for name, value in run.machine.items():
            facts[name][value] = None
    return markdown(["Item", "Value"],
                    [[name, "; ".join(values)] for name, values in facts.items()])


def render(kind: str, arguments: str, results: Mapping[str, Results]) -> str:
    if kind == "machine":
        return machine_table(results)
    if kind == "targets":
        return targets_table([cell for run in results.values() for cell in run.cells])
    suite, *words = shlex.split(arguments)
    if suite not in results:
        raise ValueError(f"bench/results has no {suite}.json")
    options = {name: values.split(",") for name, _, values in (w.partition("=") for w in words)}
    return (cell_table if kind == "cells" else misses_table)(results[suite].cells, options)


def fill_markers(page: str, results: Mapping[str, Results]) -> tuple[str, list[str]]:
    """The new page, and the faults of the markers that it had to leave as they were."""
    faults = []

    def fill(match: re.Match[str]) -> str:
        try:
            if match[0].count("<!--") != 2:
                raise ValueError("it has no <!-- end -->")
            return f"{match[1]}\n{render(match[2], match[3], results)}\n{match[4]}"
        except (ValueError, KeyError, AttributeError) as error:
            faults.append(f"{match[1].strip()}: {error}")
            return match[0]

    return MARKED.sub(fill, page), faults

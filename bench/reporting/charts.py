"""The charts in docs/charts."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from .cells import Cell, Results, select
from .tables import figure

TITLES = {"md5": "MD5", "sha1": "SHA-1", "sha256": "SHA-256", "sha512": "SHA-512",
          "sha3-256": "SHA3-256", "blake2b": "BLAKE2b", "blake3": "BLAKE3",
          "skein512": "Skein-512", "edonr512": "Edon-R-512"}
OURS, SINGLE, MULTI = "#0b62a4", "#9aa3ab", "#e69f00"
SIDES = {"one at a time": ("Best one-at-a-time peer", SINGLE),
         "multi-buffer": ("Multi-buffer peer", MULTI)}
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "quern", "font.size": 10,
         "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"], "axes.spines.top": False,
         "axes.spines.right": False, "legend.frameon": False}


def where(cells: list[Cell], **labels: str) -> list[Cell]:
    return select(cells, {name: [value] for name, value in labels.items()})


def quantity(text: str) -> int:
    return int(text.rstrip("KM")) << {"K": 10, "M": 20}.get(text[-1], 0)


def headline(cells: list[Cell]) -> Figure:
    batches = where(cells, interface="batch", size="4K", count="64")
    chart = Figure(figsize=(8, 5.2), layout="constrained")
    axes = chart.subplots()
    legend = {}
    for row, alg in enumerate(TITLES):
        sides = {cell.labels["against"]: cell for cell in where(batches, alg=alg)}
        single = sides["one at a time"]
        bars = [("Quern", OURS, single.ours, f"({single.ratio or 0:.1f}× one at a time)")]
        bars += [(*SIDES[side], sides[side].theirs or 0, sides[side].peer or "")
                 for side in reversed(SIDES) if side in sides]
        for place, (label, colour, rate, note) in enumerate(bars):
            legend[label] = axes.barh(row + (place - (len(bars) - 1) / 2) * 0.28, rate, 0.26,
                                      color=colour)
            axes.bar_label(legend[label], [f"{figure(rate)} {note}"], padding=3, fontsize=8)
    axes.set_yticks(range(len(TITLES)), TITLES.values())
    axes.set(xlabel="GB/s", ylim=(len(TITLES) - 0.5, -0.5))
    axes.margins(x=0.3)
    axes.set_title("64 messages of 4 KiB on one core", loc="left", fontweight="bold")
    axes.legend(legend.values(), legend.keys(), loc="center right")
    return chart


def curves(cells: list[Cell], along: str, title: str, ticks: list[str]) -> Figure:
    """A panel for each algorithm, with GB/s against one label."""
    chart = Figure(figsize=(8, 6.4), layout="constrained")
    legend = {}
    for axes, alg in zip(chart.subplots(3, 3, sharex=True).flat, TITLES):
        for side, (label, colour) in SIDES.items():
            line = where(cells, alg=alg, against=side)
            places = [quantity(cell.labels[along]) for cell in line]
            if side == "one at a time":
                legend["Quern"], = axes.plot(places, [cell.ours for cell in line], ".-",
                                             color=OURS, zorder=3)
            if line:
                legend[label], = axes.plot(places, [cell.theirs for cell in line], ".-",
                                           color=colour)
        axes.set_xscale("log", base=2)
        axes.set_xticks([quantity(tick) for tick in ticks], ticks)
        axes.set_ylim(bottom=0)
        axes.set_title(TITLES[alg], fontsize=10)
        axes.grid(alpha=0.25)
    chart.suptitle(title, x=0.01, ha="left", fontweight="bold")
    # A blank caption reserves the legend's room.
    chart.supxlabel(" ", fontsize=16)
    chart.legend(legend.values(), legend.keys(), loc="lower center", ncols=len(legend))
    return chart


def draw_all(results: Mapping[str, Results], folder: Path) -> None:
    if "library" not in results:
        return
    cells = where(results["library"].cells, compiler="gcc", cpu="native")
    with matplotlib.rc_context(STYLE):
        charts = {
            "batches": headline(cells),
            "one-message": curves(where(cells, interface="one-shot"), "size",
                                  "One message: GB/s by its size in bytes",
                                  ["16", "1K", "64K", "4M"]),
            "batch-sizes": curves(where(cells, interface="batch", size="4K"), "count",
                                  "A batch of 4 KiB messages: GB/s by their number",
                                  ["1", "2", "4", "8", "16", "32", "64"]),
        }
        folder.mkdir(exist_ok=True)
        for name, chart in charts.items():
            chart.savefig(folder / f"{name}.svg", metadata={"Date": None, "Creator": None})

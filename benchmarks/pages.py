"""Rewrites the tables of docs/performance.md, and the plots, from benchmarks/results."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

import matplotlib.pyplot as plt
from report import Row

ROOT = Path(__file__).resolve().parents[1]
OURS, PEER = "#1b6ca8", "#b8bcc2"
HEADLINES = {
    "scan/u32": "Scan, 4-byte",
    "scan/u8": "Scan, 1-byte",
    "scan/16-byte/own operator": "Scan, 16-byte",
    "scan by key/i32/runs of 4": "Scan by key",
    "select/i32/50% kept": "Select, 4-byte",
    "select/u8/50% kept": "Select, 1-byte",
    "partition/i32": "Partition",
    "three-way partition/i32": "Three-way partition",
    "unique/i32/runs of 4": "Unique",
    "run-length/i32/runs of 4": "Run-length",
    "reduce by key/i32+f32/runs of 4": "Reduce by key",
    "merge/i32": "Merge",
    "union/i32": "Set union",
    "intersection/i32": "Set intersection",
}
Run = dict[str, Row]


def load_runs() -> dict[str, Run]:
    """Each run by its title. The first is the one that the plots show."""
    runs = {}
    for path in sorted(ROOT.glob("benchmarks/results/*.json")):
        record = json.loads(path.read_text())
        for build, rows in record["runs"].items():
            title = f"{record['gpu'].split()[1]}, {build.removesuffix(', compute_90')}"
            runs[title] = {row["name"]: Row(**row) for row in rows}
    return runs


def table(header: list[str], lines: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *lines))


def columns(runs: dict[str, Run], names: list[str]) -> dict[str, list[str]]:
    """For each GPU, our figure from its first run, and then the speed-up in each of its runs."""
    made: dict[str, list[str]] = {}
    for title, run in runs.items():
        rows = [run.get(name) for name in names]
        if not any(rows):
            continue
        gpu, build = title.split(", ", 1)
        if all(row.kind == "bandwidth" for row in rows if row):
            made.setdefault(f"{gpu}: our share of copy", [f"{row.shares()[0]:.2f}" if row else "" for row in rows])
        else:
            made.setdefault(f"{gpu}: our time, µs", [f"{row.ours_us:,.1f}" if row else "" for row in rows])
        made[f"{gpu}: speed-up with {build}"] = [f"{row.speedup:.2f}" if row else "" for row in rows]
    return made


def rows_table(runs: dict[str, Run], labels: dict[str, str]) -> str:
    made = columns(runs, list(labels))
    return table(["Row", *made], map(list, zip(labels.values(), *made.values(), strict=True)))


def is_behind(runs: dict[str, Run], name: str) -> bool:
    return any(run[name].ours_us > 1.03 * run[name].peer_us for run in runs.values() if name in run)


def sweeps(run: Run, pattern: str) -> dict[str, dict[int, Row]]:
    calls: dict[str, dict[int, Row]] = {}
    for name, row in run.items():
        if re.match(pattern, name):
            _, call, size = name.split("/")
            calls.setdefault(call, {})[int(size)] = row
    return calls


def sweep_table(run: Run, pattern: str) -> str:
    calls = sweeps(run, pattern)
    first = next(iter(calls.values()))
    lines = []
    for call, rows in calls.items():
        lines.append([f"{call}: ours", *(f"{row.ours_us:.1f}" for row in rows.values())])
        lines.append([f"{call}: the peer", *(f"{row.peer_us:.1f}" for row in rows.values())])
    if all(row.floor_us > 0 for row in first.values()):
        waits = any(row.kind == "waiting" for row in first.values())
        floor = "an empty launch and a wait" if waits else "an empty launch"
        lines.append([floor, *(f"{row.floor_us:.1f}" for row in first.values())])
    return table(["Microseconds for this many items", *(f"{size:,}" for size in first)], lines)


def plot_shares(title: str, run: Run) -> None:
    figure, axes = plt.subplots(figsize=(8, 5.6), layout="constrained")
    for side, (label, colour) in enumerate((("cub_ext", OURS), ("CUB, or Thrust for the set operations", PEER))):
        places = [index + 0.38 * side - 0.19 for index in range(len(HEADLINES))]
        bars = axes.barh(places, [run[name].shares()[side] for name in HEADLINES], 0.38, color=colour, label=label)
        axes.bar_label(bars, fmt="%.2f", padding=-26, fontsize=8, color="white" if side == 0 else "black")
    axes.axvline(1, color="black", linewidth=0.8, linestyle=":")
    axes.set_yticks(range(len(HEADLINES)), list(HEADLINES.values()))
    axes.set(xlabel=f"Share of copy speed ({title})", ylim=(len(HEADLINES) - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(ROOT / "docs/images/share-of-copy.png", dpi=100)


def plot_sweep(title: str, run: Run) -> None:
    calls = sweeps(run, "sweep/(scan|select|merge)/")
    figure, panels = plt.subplots(1, len(calls), figsize=(9, 3.2), sharey=True, layout="constrained")
    for axes, (call, rows) in zip(panels, calls.items(), strict=True):
        axes.loglog(list(rows), [row.ours_us for row in rows.values()], ".-", color=OURS, label="cub_ext")
        axes.loglog(list(rows), [row.peer_us for row in rows.values()], ".-", color="grey", label="CUB")
        axes.loglog(list(rows), [row.floor_us for row in rows.values()], ":", color="black", label="Empty launch")
        axes.set(title=call.capitalize(), xlabel="Items")
    panels[0].set(ylabel="Microseconds per call")
    panels[0].legend(frameon=False, title=title, title_fontsize=8)
    figure.savefig(ROOT / "docs/images/small-inputs.png", dpi=100)


def main() -> None:
    runs = load_runs()
    title, first = next(iter(runs.items()))

    def fill(match: re.Match[str]) -> str:
        kind, pattern = match[1], match[2]
        known = {name: None for run in runs.values() for name in run}
        names = [name for name in known if re.match(pattern, name) and (kind != "behind" or is_behind(runs, name))]
        labels = HEADLINES if kind == "headlines" else {name: name for name in names}
        made = sweep_table(first, pattern) if kind == "sweep" else rows_table(runs, labels)
        return f"<!-- {match[1]}: {match[2]} -->\n\n{made}"

    page = ROOT / "docs/performance.md"
    page.write_text(re.sub(r"<!-- (rows|sweep|headlines|behind): (.*) -->\n(?:\n(?:\|.*\n)+)?", fill, page.read_text()))
    plot_shares(title, first)
    plot_sweep(title, first)


if __name__ == "__main__":
    main()

"""Rewrites the plots, and every generated block of the manual, from the records in benchmarks/results.

A block starts with a line `<!-- kind -->` or `<!-- kind: pattern -->`, and ends with `<!-- end -->`. Summaries and
plots show the *main run*: of the runs of the commit that was recorded last, the one for the newest architecture and
CCCL.
"""

import json
import re
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import groups
import matplotlib.pyplot as plt
from report import ROOT, UNKNOWN_COMMIT, Row

LONG_TABLES = ROOT / "benchmarks/results/README.md"
PAGES = [ROOT / "README.md", ROOT / "docs/performance.md", LONG_TABLES]
BLOCK = re.compile(r"^(<!-- (?!end)([a-z ]+)(?:: ([^\n]*))? -->\n).*?^<!-- end -->$", re.MULTILINE | re.DOTALL)
OURS, PEER, LOSS = "#1b6ca8", "#b8bcc2", "#c8452c"
NOISE = 1.03  # A row loses if it takes longer than this many times the peer's time.
WITHOUT_PEER = "count at"  # These rows compare two of our own calls.


@dataclass
class Run:
    gpu: str
    build: str  # Such as "CCCL 3.5.0, compute_90".
    commit: str
    recorded: str
    rows: dict[str, Row]
    note: str = ""

    @property
    def short_gpu(self) -> str:
        return self.gpu.split()[1]

    @property
    def short_build(self) -> str:
        return self.build.removesuffix(", compute_90")

    @property
    def title(self) -> str:
        return f"{self.short_gpu}, {self.short_build}, commit {self.commit}"

    def matching(self, pattern: str) -> list[Row]:
        return [row for name, row in self.rows.items() if re.match(pattern, name)]


def load_runs() -> list[Run]:
    """The main run comes first, and runs of one commit and GPU are neighbours."""
    runs = []
    for path in sorted(ROOT.glob("benchmarks/results/*.json")):
        record = json.loads(path.read_text())
        for build, rows in record["runs"].items():
            origin = record["origins"][build]
            if origin["commit"] == UNKNOWN_COMMIT:
                sys.exit(f"{path.name} names no commit for {build}. Record that run with report.py --commit.")
            runs.append(Run(record["gpu"], build, rows={row["name"]: Row(**row) for row in rows}, **origin))

    def newness(run: Run) -> tuple[str, int, list[int]]:
        *cccl, architecture = map(int, re.findall(r"\d+", run.build))
        recorded = max(other.recorded for other in runs if (other.commit, other.gpu) == (run.commit, run.gpu))
        return recorded, architecture, cccl

    newest_first = sorted(runs, key=newness, reverse=True)
    order = [(run.commit, run.gpu) for run in newest_first]
    return sorted(newest_first, key=lambda run: order.index((run.commit, run.gpu)))


def loses(row: Row) -> bool:
    return row.ours_us > NOISE * row.peer_us and not row.name.startswith(WITHOUT_PEER)


def ratio(value: float) -> str:
    return f"{value:.2f}" if value < 10 else f"{value:.0f}"


def speedups(rows: list[Row]) -> str:
    if not rows:
        return "not measured"
    least, greatest = (ratio(extreme(row.speedup for row in rows)) for extreme in (min, max))
    return least if least == greatest else f"{least} to {greatest}"


def table(header: list[str], lines: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *lines))


def paragraph(text: str) -> str:
    return textwrap.fill(text, 120, break_on_hyphens=False) + "\n"


# ---- Summaries.


def main_run_text(run: Run) -> str:
    return paragraph(f"The figures are from an {run.gpu} at commit `{run.commit}`, with {run.build}.")


def headline_text(run: Run) -> str:
    def of_family(name: str) -> str:
        rows = run.matching(groups.FAMILIES[name])
        return ratio(median(row.speedup for row in rows)) if rows else "not measured"

    compared = run.matching(f"(?!{WITHOUT_PEER})")
    return paragraph(
        f"On an {run.short_gpu}, against {run.short_build}, the median speed-up is {of_family('Scans')} for scans, "
        f"{of_family('Select and partition')} for selections, {of_family('Radix sorts')} for radix sorts and "
        f"{of_family('Reductions')} for reductions. Of {len(compared):,} benchmarks, {sum(map(loses, compared))} take "
        f"over {NOISE - 1:.0%} longer than with CUB or Thrust."
    )


def rows_by_group(run: Run, patterns: dict[str, str]) -> dict[str, list[Row]]:
    """Leaves out the groups of which the run has no rows."""
    return {group: rows for group, pattern in patterns.items() if (rows := run.matching(pattern))}


def families_table(run: Run) -> str:
    lines = []
    for family, rows in rows_by_group(run, groups.FAMILIES).items():
        middle = ratio(median(row.speedup for row in rows))
        shares = [row.shares()[0] for row in rows if row.kind == "bandwidth"]
        lines.append([family, str(len(rows)), middle, speedups(rows), f"{median(shares):.2f}" if shares else ""])
    return table(["Family", "Rows", "Median speed-up", "Range of speed-ups", "Median share of copy"], lines)


def uses_table(run: Run) -> str:
    uses = rows_by_group(run, groups.USES)
    best_first = sorted(uses, key=lambda use: -median(row.speedup for row in uses[use]))
    return table(["Use", "Speed-up"], ([use, speedups(uses[use])] for use in best_first))


def programs_table(run: Run) -> str:
    lines = (
        [program, *(speedups(run.matching(f"{name}, {form}$")) for form in groups.PROGRAM_FORMS.values())]
        for program, name in groups.PROGRAMS.items()
    )
    return table(["Speed-up of a program", *groups.PROGRAM_FORMS], lines)


def causes_table(runs: list[Run]) -> str:
    """Has a line for each cause that some run shows, so every losing row is counted."""
    unexplained = [row for run in runs for row in run.rows.values() if loses(row)]
    lines = []
    for case, cause, pattern in [*groups.CAUSES, ("Other rows", "Not profiled", "")]:
        rows = [row for row in unexplained if re.match(pattern, row.name)]
        unexplained = [row for row in unexplained if row not in rows]
        if not rows:
            continue
        in_main = [row for row in rows if row is runs[0].rows.get(row.name)]
        names = {row.name for row in rows}
        without_loss = "no loss" if names & runs[0].rows.keys() else "not run"
        worst_in_main = ratio(min(row.speedup for row in in_main)) if in_main else without_loss
        lines.append([case, str(len(names)), worst_in_main, ratio(min(row.speedup for row in rows)), cause])
        if not pattern:
            print("Losses with no cause in groups.py:", *sorted(names), sep="\n  ")
    return table(["Case", "Rows", "Worst in the run above", "Worst in any run", "Cause"], lines)


# ---- Long tables.


def runs_table(runs: list[Run]) -> str:
    lines = ([run.gpu, run.build, f"`{run.commit}`", run.recorded[:10], f"{len(run.rows):,}", run.note] for run in runs)
    return table(["GPU", "Build", "Commit", "Recorded", "Rows", "Note"], lines)


def rows_table(runs: list[Run], names: list[str]) -> str:
    """For each GPU and commit, our own figure from the first run that has the row, and then each run's speed-up."""
    if not names:
        return "No rows.\n"
    columns = [["Row", *names]]
    for gpu, commit in dict.fromkeys((run.short_gpu, run.commit) for run in runs):
        group = [run for run in runs if (run.short_gpu, run.commit) == (gpu, commit) and run.rows.keys() & names]
        if not group:
            continue
        own = [next((run.rows[name] for run in group if name in run.rows), None) for name in names]
        if all(row.kind == "bandwidth" for row in own if row):
            label, cells = "our share of copy", [f"{row.shares()[0]:.2f}" if row else "" for row in own]
        else:
            label, cells = "our time, µs", [f"{row.ours_us:,.1f}" if row else "" for row in own]
        columns.append([f"{gpu} at `{commit}`: {label}", *cells])
        for run in group:
            cells = [f"{run.rows[name].speedup:.2f}" if name in run.rows else "" for name in names]
            columns.append([f"Speed-up, {run.short_build}", *cells])
    header, *lines = map(list, zip(*columns, strict=True))
    return table(header, lines)


def sweeps(run: Run, pattern: str) -> dict[str, dict[int, Row]]:
    calls: dict[str, dict[int, Row]] = {}
    for row in run.matching(pattern):
        _, call, size = row.name.split("/")
        calls.setdefault(call, {})[int(size)] = row
    return calls


def sweep_table(run: Run, pattern: str) -> str:
    calls = sweeps(run, pattern)
    if not calls:
        return "No rows.\n"
    sizes = sorted({size for rows in calls.values() for size in rows})

    def line(label: str, rows: dict[int, Row], field: str) -> list[str]:
        return [label, *(f"{getattr(rows[size], field):.1f}" if size in rows else "" for size in sizes)]

    lines = []
    for call, rows in calls.items():
        lines += [line(f"{call}: ours", rows, "ours_us"), line(f"{call}: the peer", rows, "peer_us")]
    first = next(iter(calls.values()))
    if all(row.floor_us > 0 for row in first.values()):
        waits = any(row.kind == "waiting" for row in first.values())
        lines.append(line("an empty launch and a wait" if waits else "an empty launch", first, "floor_us"))
    return table([f"Microseconds for this many items ({run.title})", *(f"{size:,}" for size in sizes)], lines)


def generate(kind: str, pattern: str, runs: list[Run]) -> str:
    summaries = {
        "main run": main_run_text,
        "headline": headline_text,
        "families": families_table,
        "uses": uses_table,
        "programs": programs_table,
    }
    names = list(dict.fromkeys(name for run in runs for name in run.rows))
    if kind in summaries:
        return summaries[kind](runs[0])
    if kind == "causes":
        return causes_table(runs)
    if kind == "runs":
        return runs_table(runs)
    if kind == "sweep":
        return sweep_table(runs[0], pattern)
    if kind == "rows":
        return rows_table(runs, [name for name in names if re.match(pattern, name)])
    if kind == "losses":
        losing = {name for run in runs for name, row in run.rows.items() if loses(row)}
        return rows_table(runs, [name for name in names if name in losing])
    if kind == "other rows":
        shown = [block[3] for block in BLOCK.finditer(LONG_TABLES.read_text()) if block[3]]
        return rows_table(runs, [name for name in names if not any(re.match(each, name) for each in shown)])
    sys.exit(f"No block is of the kind '{kind}'.")


def rewrite(page: Path, runs: list[Run]) -> None:
    text = BLOCK.sub(lambda block: f"{block[1]}\n{generate(block[2], block[3], runs)}\n<!-- end -->", page.read_text())
    page.write_text(text)


# ---- Plots.


def plot_families(run: Run) -> None:
    edge = 16  # Greater speed-ups are drawn here, as arrows.
    figure, axes = plt.subplots(figsize=(8.5, 7), layout="constrained")
    families = rows_by_group(run, groups.FAMILIES)
    for place, rows in enumerate(families.values()):
        for index, row in enumerate(rows):
            height = place + (index * 0.618 % 1 - 0.5) * 0.45  # Spread out, so that equal rows stay visible.
            marker, colour = ">" if row.speedup > edge else "o", LOSS if loses(row) else OURS
            axes.plot(min(row.speedup, edge), height, marker, color=colour, markersize=4, alpha=0.6, markeredgewidth=0)
        axes.vlines(min(median(row.speedup for row in rows), edge), place - 0.4, place + 0.4, "black", zorder=3)
    axes.axvline(1, color="black", linewidth=0.8, linestyle=":")
    axes.set(xscale="log", ylim=(len(families) - 0.4, -0.6))
    axes.set_xticks([0.5, 1, 2, 4, 8, edge], ["0.5", "1", "2", "4", "8", f"{edge} or more"])
    axes.minorticks_off()
    axes.set_yticks(range(len(families)), list(families))
    axes.set_xlabel(f"Speed-up over CUB or Thrust ({run.title})")
    axes.set_title("A dot is one benchmark, and is red if it loses. A bar is the median.", fontsize=10)
    axes.grid(axis="y", color="#eceef0")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs/images/families.png", dpi=100)


def plot_shares(run: Run) -> None:
    labels = {name: label for name, label in groups.SINGLE_PASS_ROWS.items() if name in run.rows}
    figure, axes = plt.subplots(figsize=(8, 5.6), layout="constrained")
    for side, (label, colour) in enumerate((("cub_ext", OURS), ("CUB, or Thrust for the set operations", PEER))):
        places = [index + 0.38 * side - 0.19 for index in range(len(labels))]
        bars = axes.barh(places, [run.rows[name].shares()[side] for name in labels], 0.38, color=colour, label=label)
        axes.bar_label(bars, fmt="%.2f", padding=-26, fontsize=8, color="white" if side == 0 else "black")
    axes.axvline(1, color="black", linewidth=0.8, linestyle=":")
    axes.set_yticks(range(len(labels)), list(labels.values()))
    axes.set(xlabel=f"Share of copy speed ({run.title})", ylim=(len(labels) - 0.4, -0.6))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    figure.savefig(ROOT / "docs/images/share-of-copy.png", dpi=100)


def plot_sweep(run: Run) -> None:
    calls = ["scan", "select", "merge"]
    figure, panels = plt.subplots(1, len(calls), figsize=(9, 3.2), sharey=True, layout="constrained")
    for axes, call in zip(panels, calls, strict=True):
        rows = sweeps(run, f"sweep/{call}/").get(call, {})
        axes.loglog(list(rows), [row.ours_us for row in rows.values()], ".-", color=OURS, label="cub_ext")
        axes.loglog(list(rows), [row.peer_us for row in rows.values()], ".-", color="grey", label="CUB")
        axes.loglog(list(rows), [row.floor_us for row in rows.values()], ":", color="black", label="Empty launch")
        axes.set(title=call.capitalize(), xlabel="Items")
    panels[0].set(ylabel="Microseconds per call")
    panels[0].legend(frameon=False, title=run.title, title_fontsize=8)
    figure.savefig(ROOT / "docs/images/small-inputs.png", dpi=100)


def main() -> None:
    runs = load_runs()
    print(f"The main run: {runs[0].title}")
    for group, pattern in (groups.FAMILIES | groups.USES | groups.PROGRAMS).items():
        if not runs[0].matching(pattern):
            print(f"It has no rows for: {group}")
    for page in PAGES:
        rewrite(page, runs)
    for plot in plot_families, plot_shares, plot_sweep:
        plot(runs[0])


if __name__ == "__main__":
    main()

"""Prints the benchmark programs' rows as a table, and records them in <folder>/<gpu>.json.

A record has one run for each build, named after its CCCL version and architecture. Under "origins" it says which
commit each run measured, and when the run was recorded. A new run replaces the whole run of the same name.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
UNKNOWN_COMMIT = "unknown"


@dataclass
class Row:
    name: str
    kind: str  # "bandwidth", "back to back", "compute" or "waiting", as in support/harness.cuh.
    ours_us: float
    peer_us: float
    floor_us: float  # A copy of the same traffic, or an empty launch.

    @property
    def speedup(self) -> float:
        return self.peer_us / self.ours_us

    def shares(self) -> tuple[float, float]:
        return self.floor_us / self.ours_us, self.floor_us / self.peer_us


def checked_out_commit() -> str:
    """The commit of this checkout. It ends in "-modified" if the code differs from that commit's."""

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", f"--git-dir={ROOT / '.git'}", *arguments], cwd=ROOT, text=True).strip()

    if not (ROOT / ".git").exists():
        return UNKNOWN_COMMIT
    try:
        changes = git("diff", "--name-only", "HEAD", "--", ":!benchmarks/results", ":!docs", ":!*.md")
        return git("rev-parse", "--short", "HEAD") + ("-modified" if changes else "")
    except (OSError, subprocess.CalledProcessError):
        return UNKNOWN_COMMIT


def write_record(path: Path, record: object) -> None:
    path.write_text(re.sub(r"\n {4,}|\n {3}(?=})", " ", json.dumps(record, indent=1)) + "\n")  # A line for each row.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path, help="the output of the benchmark programs of one build")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--commit", help="the commit that was measured; by default $CUB_EXT_COMMIT, or this checkout's")
    arguments = parser.parse_args()
    commit = arguments.commit or os.environ.get("CUB_EXT_COMMIT") or checked_out_commit()
    lines = [line.split("\t") for line in arguments.rows.read_text().splitlines()]
    builds = {(fields[1], fields[2]) for fields in lines if fields[0] == "#"}
    if len(builds) != 1:
        sys.exit(f"The rows must come from one GPU and one build, but they name these: {sorted(builds)}")
    gpu, build = builds.pop()
    measured = [fields for fields in lines if fields[0] != "#"]
    if differing := [fields[0] for fields in measured if fields[-1] != "same"]:
        sys.exit(f"Outputs differ from the peer's, so nothing was recorded: {differing}")
    rows = [Row(name, kind, *map(float, times)) for name, kind, *times, _traffic, _verdict in measured]

    print(f"{gpu}; {build}\n{'':52}{'ours, us':>12}{'peer, us':>12}{'speed-up':>10}  share of copy: ours, peer")
    for row in rows:
        shares = "{:21.2f}{:6.2f}".format(*row.shares()) if row.kind == "bandwidth" else ""
        print(f"{row.name:52}{row.ours_us:12.1f}{row.peer_us:12.1f}{row.speedup:10.2f}{shares}")

    path = arguments.folder / (re.sub(r"\W+", "-", gpu.lower()) + ".json")
    record = json.loads(path.read_text()) if path.exists() else {}
    origin = {"commit": commit, "recorded": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}
    origins = record.get("origins", {}) | {build: origin}
    runs = record.get("runs", {}) | {build: [asdict(row) for row in rows]}
    write_record(path, {"gpu": gpu, "origins": origins, "runs": runs})
    print(f"Recorded in {path}, for commit {commit}")
    if commit == UNKNOWN_COMMIT:
        print("git cannot name this tree's commit. To publish the run, record it again with --commit.", file=sys.stderr)


if __name__ == "__main__":
    main()

"""Prints the benchmark programs' rows as a table, and records them in <folder>/<gpu>.json.

A record has one run for each build, named after its CCCL version and architecture.
"""

import argparse
import json
import re
import sys
from dataclasses import asdict, dataclass
from pathlib import Path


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    lines = [line.split("\t") for line in arguments.rows.read_text().splitlines()]
    _, gpu, build = next(fields for fields in lines if fields[0] == "#")
    measured = [fields for fields in lines if fields[0] != "#"]
    if differing := [fields[0] for fields in measured if fields[-1] != "same"]:
        sys.exit(f"Outputs differ from the peer's, so nothing was recorded: {differing}")
    rows = [Row(name, kind, *map(float, times)) for name, kind, *times, _traffic, _verdict in measured]

    print(f"{gpu}; {build}\n{'':52}{'ours, us':>12}{'peer, us':>12}{'speed-up':>10}  share of copy: ours, peer")
    for row in rows:
        shares = "{:21.2f}{:6.2f}".format(*row.shares()) if row.kind == "bandwidth" else ""
        print(f"{row.name:52}{row.ours_us:12.1f}{row.peer_us:12.1f}{row.speedup:10.2f}{shares}")

    path = arguments.folder / (re.sub(r"\W+", "-", gpu.lower()) + ".json")
    record = json.loads(path.read_text()) if path.exists() else {"gpu": gpu, "runs": {}}
    record["runs"][build] = [asdict(row) for row in rows]
    path.write_text(re.sub(r"\n {4,}|\n {3}(?=})", " ", json.dumps(record, indent=1)) + "\n")  # A line for each row.
    print(f"Recorded in {path}")


if __name__ == "__main__":
    main()

"""Times nvcc on a file that calls ExclusiveSum and DeviceSelect::If, ours and CUB's. Needs no GPU.

The result is a row for report.py.
"""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE = """
#include <LIBRARY/device/device_scan.cuh>
#include <LIBRARY/device/device_select.cuh>

struct is_odd {
  __device__ bool operator()(int item) const { return item % 2 != 0; }
};

void both(void* storage, size_t& bytes, int* in, int* out, int* count, int size) {
  LIBRARY::DeviceScan::ExclusiveSum(storage, bytes, in, out, size);
  LIBRARY::DeviceSelect::If(storage, bytes, in, out, count, size, is_odd{});
}
"""


def microseconds(library: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "calls.cu").write_text(SOURCE.replace("LIBRARY", library))
        start = time.perf_counter()
        subprocess.run(["nvcc", "-std=c++17", "-arch=sm_90", f"-I{ROOT}", "-c", "calls.cu"], cwd=folder, check=True)
        return (time.perf_counter() - start) * 1e6


def main() -> None:
    times = [(microseconds("cub_ext"), microseconds("cub")) for _ in range(9)]
    medians = [f"{statistics.median(column):.0f}" for column in zip(*times, strict=True)]
    print("compile time/scan and select", "compute", *medians, 0, 0, "same", sep="\t")


if __name__ == "__main__":
    main()

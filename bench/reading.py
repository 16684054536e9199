"""Times reading files of about 100 MB beside pandas' read_csv, and writes the table in docs/files.md.

Usage: python bench/reading.py [DIRECTORY], where DIRECTORY caches the generated files from one run to the next.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import ROOT, format_table, write_section

READER_PATH = ROOT / "target" / "release" / "examples" / "read"
RUN_COUNT = 3

# For each file: its rows and numeric columns, and how pandas writes and reads it.
FILES: dict[str, tuple[int, int, dict[str, Any]]] = {
    "Full-precision numbers": (102_000, 50, {}),
    "Short numbers, with an id and a label": (2_000_000, 5, {}),
    "Pixels": (52_000, 784, {}),
    "Semicolons and decimal commas": (102_000, 50, {"sep": ";", "decimal": ","}),
    "Separated by spaces": (102_000, 50, {"sep": " "}),
    "Weighted edges": (5_000_000, 3, {}),
}


def write_file(name: str, path: Path) -> None:
    rows, columns, dialect = FILES[name]
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    if name.startswith("Short"):
        table = table.round(4).assign(id=np.arange(rows), species=random.choice(["oak", "elm", "birch"], rows))
    elif name == "Pixels":
        table = (table * 60).clip(0, 255).astype(int)
    elif name == "Weighted edges":
        source, target = random.integers(500_000, size=(2, rows))
        table = pd.DataFrame({"source": source, "target": target, "weight": table.x0.abs().round(4)})
    table.to_csv(path, index=False, **dialect)


def time_pandas(name: str, path: Path, threads: int | None) -> float:
    pd.set_option("mode.max_threads", threads)
    start = time.perf_counter()
    pd.read_csv(path, **FILES[name][2])
    return time.perf_counter() - start


def time_reader(path: Path) -> tuple[float, float]:
    """The seconds and the peak bytes of a whole process that reads the file."""
    start = time.perf_counter()
    process = subprocess.Popen([READER_PATH, path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{path} was not read"
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def measure_file(name: str, path: Path) -> list[str]:
    # Tables are held by another process, since a child starts with its parent's peak memory.
    with ProcessPoolExecutor(1) as executor:
        if not path.exists():
            executor.submit(write_file, name, path).result()
        runs = [
            (*time_reader(path), *(executor.submit(time_pandas, name, path, threads).result() for threads in (1, None)))
            for _ in range(RUN_COUNT)
        ]
    our_seconds, peak, *peer_seconds = np.min(runs, axis=0)
    rows, columns, _ = FILES[name]
    sizes = [f"{size / 1e6:.0f}" for size in (path.stat().st_size, 8 * rows * columns, peak)]
    return [
        f"{name}, {rows:,} × {columns}",
        f"{our_seconds:.2f}",
        *(f"{seconds:.2f}" for seconds in peer_seconds),
        *sizes,
    ]


def main() -> None:
    subprocess.run(["cargo", "build", "--release", "--quiet", "--example", "read"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as temp_directory:
        directory = Path(sys.argv[1] if len(sys.argv) > 1 else temp_directory)
        rows = [measure_file(name, directory / f"{name}.csv") for name in FILES]
    header = [
        "File",
        "Ours, s",
        f"pandas {pd.__version__} on one core, s",
        "pandas on all cores, s",
        "File, MB",
        "Matrix, MB",
        "Our peak, MB",
    ]
    table = format_table(header, rows)
    print(table)
    write_section(ROOT / "docs" / "files.md", "reading", table)


if __name__ == "__main__":
    main()

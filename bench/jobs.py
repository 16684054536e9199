"""Times all that a user can do besides clustering, on small and large data, and writes those tables of docs/speed.md."""

import argparse
import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import common
import jobs_formats
import numpy as np
import pandas as pd
from common import ROOT
from reading import READER_PATH

SIZES = (1000, 100_000)
IMAGE_COUNT = 20_000
RELEASE_DIRECTORY = ROOT / "target" / "release"

# Each job's milliseconds, and the same under each column's heading.
Times = dict[str, float]
Columns = dict[str, Times]


def write_table(data: common.LabelledPoints, path: Path) -> Path:
    pd.DataFrame(data.points).add_prefix("f").assign(label=data.labels).to_csv(path, index=False)
    return path


def write_moons(count: int, temp_directory: Path) -> Path:
    return write_table(common.generate_moons(count, -7), temp_directory / f"moons-{count}.csv")


def write_experiment(file: Path) -> Path:
    """The experiment file of a default run."""
    common.run_densify(RELEASE_DIRECTORY / "densify", "run", file, "--out", file.with_suffix(""))
    return file.with_suffix("") / "experiment.json"


def measure_page(temp_directory: Path) -> Columns:
    images = common.load_fashion(IMAGE_COUNT)
    pixels = write_table(
        common.LabelledPoints(images.points.astype(np.uint8), images.labels), temp_directory / "images.csv"
    )
    files = {f"Moons, {count:,}": write_moons(count, temp_directory) for count in SIZES} | {
        f"Fashion-MNIST, {IMAGE_COUNT:,}": pixels
    }
    columns = {name: common.measure_in_page("jobs", file=file, workers=1) for name, file in files.items()}
    link = temp_directory / "link.txt"
    link.write_text(import_estimator(temp_directory)().fit(common.generate_moons(SIZES[0], -7).points).link(""))
    first = next(iter(columns))
    columns[first] = {"Link to picture": common.measure_in_page("link", file=link, workers=1), **columns[first]}
    return columns


def measure_command(temp_directory: Path) -> Columns:
    def time_jobs(count: int) -> Times:
        file, out, output_flags = (
            write_moons(count, temp_directory),
            temp_directory / f"out-{count}",
            ["--out", temp_directory / "list.csv"],
        )
        after = ["distance", file, "--after", "--kind", "commute", *output_flags]
        jobs: dict[str, list[object]] = {
            "Read, cluster, score": ["run", file],
            "The same, with the CSV files": ["run", file, "--out", out],
            "With GraphML too": ["run", file, "--out", temp_directory / f"all-{count}", "--graphml"],
            "Replay": ["replay", out / "experiment.json"],
            "Score the commute times": ["run", file, "--commute-quality"],
            "One resistance": ["distance", file, 0, 1],
            "Resistance of every edge": ["distance", file, "--on-edges", *output_flags],
            "Commute times from one point, densified": [*after, 0],
            "Ten nearest of each, densified": [*after, "--nearest", 10],
            "Ten eigenvectors": ["distance", file, "--embedding", 10, *output_flags],
            "Diagnose": ["diagnose", file],
            "R₁ from one point, of 10,000 at most": [
                "distance",
                write_moons(min(count, 10_000), temp_directory),
                0,
                "--kind",
                "r1",
            ],
            "The paper recipe, on 5,000 at most": [
                "run",
                write_moons(min(count, 5000), temp_directory),
                "--recipe",
                "paper",
            ],
        }
        return {
            name: common.time_process_ms(RELEASE_DIRECTORY / "densify", *arguments, "--threads", 1)
            for name, arguments in jobs.items()
        }

    return {f"Moons, {count:,}": time_jobs(count) for count in SIZES}


def import_estimator(temp_directory: Path) -> type:
    """The estimator of this checkout, whatever version is installed."""
    package = temp_directory / "dirichlet_densifier"
    if not package.exists():
        shutil.copytree(ROOT / "python" / package.name, package)
        shutil.copy(RELEASE_DIRECTORY / "lib_core.so", package / "_core.abi3.so")
        sys.path.insert(0, str(temp_directory))
    return importlib.import_module(package.name).DirichletDensifier


def measure_python(count: int, temp_directory: Path) -> Times:
    data, model = common.generate_moons(count, -7), import_estimator(temp_directory)(n_jobs=1)
    jobs: dict[str, Callable[[], object]] = {
        "Cluster": partial(model.fit, data.points),
        "First commute times from a row": partial(model.commute_times, 0),
        "From another row": partial(model.commute_times, 1),
        "One pair": partial(model.distance, 0, 2),
        "Spread eight labels": partial(model.spread_labels, np.where(np.arange(count) < 8, data.labels, -1)),
        "The graph as a matrix": lambda: model.graph_,
        "Predict 1,000 new rows": partial(model.predict, common.generate_moons(1000, -7, seed=1).points),
        "Save an experiment": partial(model.save_experiment, temp_directory / "saved.json"),
    }
    if count == SIZES[0]:
        jobs["Make a link"] = partial(model.link, "")
    times = {}
    for name, job in jobs.items():
        start = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            job()
        times[name] = 1e3 * (time.perf_counter() - start)
    return times


def measure_libraries(temp_directory: Path) -> Columns:
    def measure_npm(file: Path) -> Times:
        return json.loads(
            subprocess.check_output(["node", ROOT / "bench" / "jobs_library.ts", file, write_experiment(file)])
        )

    columns = {f"npm, {count:,}": measure_npm(write_moons(count, temp_directory)) for count in SIZES}
    return columns | {f"Python, {count:,}": measure_python(count, temp_directory) for count in SIZES}


def measure_readers(temp_directory: Path) -> Columns:
    def time_reading(extension: str, content: bytes) -> float:
        file = temp_directory / f"read.{extension}"
        file.write_bytes(content)
        return common.time_process_ms("env", "RAYON_NUM_THREADS=1", READER_PATH, file)

    return {
        f"{count:,} rows or vertices": {
            name: time_reading(extension, file) for name, extension, file in jobs_formats.generate_files(count)
        }
        for count in SIZES
    }


def build_all() -> None:
    packages = ["--package", "dirichlet-densifier", "--package", "dirichlet-densifier-python"]
    arguments = ["cargo", "build", "--release", "--quiet", *packages, "--lib", "--bin", "densify", "--example", "read"]
    # As under maturin, the module takes Python's symbols from the process that imports it.
    extension = {"PYO3_BUILD_EXTENSION_MODULE": "1", "PYO3_PYTHON": sys.executable}
    subprocess.run(arguments, cwd=ROOT, check=True, env=os.environ | extension)
    for build_target in ("library", "page"):
        subprocess.run(["node", "scripts/build.ts", build_target], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    tables = {
        measure.__name__.removeprefix("measure_"): measure
        for measure in (measure_page, measure_command, measure_libraries, measure_readers)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=tables, default=tables, help="the tables to measure")
    parser.add_argument("--print-only", action="store_true", help="leave the docs as they are")
    parser.add_argument("--no-build", action="store_true", help="time what was last built")
    arguments = parser.parse_args()
    if not arguments.no_build:
        build_all()
    with tempfile.TemporaryDirectory() as temp_directory:
        for name in arguments.only:
            columns = tables[name](Path(temp_directory))
            jobs = dict.fromkeys(job for times in columns.values() for job in times)
            rows = [
                [job, *(common.format_duration(times[job]) if job in times else "–" for times in columns.values())]
                for job in jobs
            ]
            table = common.format_table(["Format" if name == "readers" else "Job", *columns], rows)
            print(table, end="\n\n", flush=True)
            if not arguments.print_only:
                common.write_section(ROOT / "docs" / "speed.md", f"jobs-{name}", table)


if __name__ == "__main__":
    main()

"""Times the command and the page beside their peers, and writes the tables of docs/speed.md.

Once all is written, it fails if a row is below its target or the page and the command disagree. It needs Linux and GNU time.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

# These would tie OpenBLAS to a slower kernel than the one that it picks for this processor.
for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
    os.environ.pop(variable, None)

import common
import numpy as np
import pandas as pd
import speed_peers as peers
from common import ROOT, LabelledGraph, LabelledPoints, format_duration
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

DOC_PATH = ROOT / "docs" / "speed.md"
THREADS = (1, 2)
OVERLAP = -4.0
ARI_ALLOWANCE = 0.03
# docs/accuracy.md has the ARI on these, with seeded peers, so this page does not give a second figure.
SCORED_ELSEWHERE = ("MNIST", "COIL-20", "USPS")
MIN_RECALL = 0.98
MAX_PAGE_MEGABYTES = 3000

# Each table's columns, and how many of them name a row.
TABLES = {
    "clustering": (["Work", "Threads", "Peer", "Peer's time", "Native", "Chromium", "Peer's ARI", "Our ARI"], 3),
    "other-peers": (["Work", "Threads", "Peer", "Peer's time", "Native", "Chromium"], 3),
    "recall": (["Data", "Recall"], 1),
    "scaling": (["Data", "Native", "Memory", "Chromium", "Memory", "File to picture", "Longest task"], 1),
}


@dataclass
class Benchmark:
    command: Path
    temp_directory: Path
    writes_docs: bool
    failures: list[str] = field(default_factory=list)

    def save_points(self, data: LabelledPoints, name: str = "points.npy") -> Path:
        """Writes the points without their labels, integers in as few bytes as hold them."""
        path, points = self.temp_directory / name, data.points
        if points.min() >= 0 and np.array_equal(points, points.round()):
            points = points.astype(np.min_scalar_type(int(points.max())))
        if path.suffix == ".npy":
            np.save(path, points)
        else:
            pd.DataFrame(points).add_prefix("f").to_csv(path, index=False)
        return path

    def run_native(self, file: Path, class_count: int, threads: int, *arguments: object) -> dict[str, Any]:
        return common.run_densify(
            self.command, "run", file, "--clusters", class_count, "--threads", threads, *arguments
        )

    def run_in_page(
        self, task: str, file: Path | None = None, clusters: int = 0, workers: int = 1, runs: int = 1
    ) -> Any:
        small = self.save_points(common.generate_moons(500, 1), "small.npy")
        return common.measure_in_page(task, file=file, small=small, clusters=clusters, workers=workers, runs=runs)

    def check_condition(self, condition: bool, message: str) -> None:
        if not condition:
            self.failures.append(message)

    def format_speedup(self, work: str, peer_ms: float, our_ms: float, target: float) -> str:
        """Formats our time and its speedup over the peer, and records a failure if that is below `target`."""
        ratio = peer_ms / our_ms
        self.check_condition(ratio >= target, f"{work}: the speedup {ratio:.1f}× is below the target of {target:g}×")
        return f"{format_duration(our_ms)}, {ratio:,.{int(ratio < 100)}f}×"

    def record_row(self, table: str, *cells: object) -> None:
        """Prints a row, and puts it in the docs instead of the row with the same key."""
        print(*cells, sep=" | ", flush=True)
        if self.writes_docs:
            header, key_length = TABLES[table]
            section = DOC_PATH.read_text(encoding="utf-8").split(f"<!-- {table} -->")[1].split("<!--")[0]
            rows = [line[2:-2].split(" | ") for line in section.strip().splitlines()[2:]] + [list(map(str, cells))]
            latest = {tuple(row[:key_length]): row for row in rows}
            common.write_section(DOC_PATH, table, common.format_table(header, latest.values(), key_length))


def measure_clustering(
    bench: Benchmark, work: str, load_data: Callable[[], LabelledPoints], peer: str, targets: tuple[float, float]
) -> None:
    data = load_data()
    file, runs = bench.save_points(data), 7 if len(data.points) < 5000 else 3
    compare_with_peer(
        bench,
        work,
        file,
        data.class_count,
        data.labels,
        peer,
        partial(peers.time_clustering, peer, data, run_count=runs),
        targets,
        runs,
    )


def measure_communities(
    bench: Benchmark, work: str, load_data: Callable[[], LabelledGraph], targets: tuple[float, float]
) -> None:
    """Neither side is given a count."""
    network, file = load_data(), bench.temp_directory / "edges.csv"
    pd.DataFrame(network.edges, columns=["source", "target"]).to_csv(file, index=False)
    peer_ms, result = peers.time_leiden(network.edges, 3)
    peer_ari = None if network.labels is None else adjusted_rand_score(network.labels, result)
    compare_with_peer(bench, work, file, 0, network.labels, "Leiden", lambda _: (peer_ms, peer_ari), targets, 3)


def compare_with_peer(
    bench: Benchmark,
    work: str,
    file: Path,
    class_count: int,
    labels: np.ndarray | None,
    peer: str,
    run_peer: Callable[[int], tuple[float, float | None]],
    targets: tuple[float, float],
    runs: int,
) -> None:
    """Records a row for each number of threads. The `targets` are the native one and Chromium's."""
    fingerprints, ari = set(), None
    if labels is not None:
        result = bench.run_native(file, class_count, max(THREADS), "--out", bench.temp_directory / "out")
        fingerprints.add(result["fingerprint"])
        nodes = pd.read_csv(bench.temp_directory / "out" / "nodes.csv", usecols=lambda name: name in ("id", "cluster"))
        ari = adjusted_rand_score(labels[nodes.get("id", nodes.index)], nodes.cluster)
    for threads in THREADS:
        peer_ms, peer_ari = run_peer(threads)
        native = [bench.run_native(file, class_count, threads) for _ in range(runs)]
        page = bench.run_in_page("cluster", file, class_count, threads, runs)["runs"]
        name = f"{work}, {threads} threads"
        fingerprints |= {run["fingerprint"] for run in native + page}
        bench.check_condition(len(fingerprints) == 1, f"{name}: results differ")
        times = [
            bench.format_speedup(f"{name}, native", peer_ms, median(run["compute_ms"] for run in native), targets[0]),
            bench.format_speedup(f"{name}, Chromium", peer_ms, median(run["computeMs"] for run in page), targets[1]),
        ]
        scores = ["–", "–"]
        if ari is not None and peer_ari is not None:
            is_enough = ari >= peer_ari - ARI_ALLOWANCE
            bench.check_condition(is_enough, f"{name}: ARI {ari:.3f} against the peer's {peer_ari:.3f}")
            if not work.startswith(SCORED_ELSEWHERE):
                scores = [f"{peer_ari:.3f}", f"{ari:.3f}"]
        bench.record_row("clustering", work, threads, peer, format_duration(peer_ms), *times, *scores)


def measure_resistances(bench: Benchmark, work: str) -> None:
    # In ten dimensions a neighbour graph has no small separators, so a sparse solver gains little.
    nearest = kneighbors_graph(np.random.default_rng(0).normal(size=(2000, 10)), 10)
    edges = np.unique(np.sort(np.column_stack(nearest.nonzero())), axis=0)
    file, out = bench.temp_directory / "edges.csv", bench.temp_directory / "resistance.npy"
    pd.DataFrame(edges, columns=["source", "target"]).to_csv(file, index=False)
    for threads in THREADS:
        peer_ms, expected = peers.time_resistances(edges, threads)
        arguments = ["distance", file, "--edges", "--all-pairs", "--out", out, "--threads", threads]
        native = bench.format_speedup(
            f"{work}, native", peer_ms, median(common.time_process_ms(bench.command, *arguments) for _ in range(3)), 100
        )
        bench.check_condition(np.allclose(np.sort(np.load(out)[0]), np.sort(expected)), f"{work}: results differ")
        page = bench.format_speedup(
            f"{work}, Chromium", peer_ms, median(bench.run_in_page("resistance", file, 0, threads, 3)), 40
        )
        bench.record_row("other-peers", work, threads, "networkx", format_duration(peer_ms), native, page)


def measure_picture(bench: Benchmark, work: str, load_data: Callable[[], LabelledPoints]) -> None:
    file = bench.save_points(load_data(), "points.csv")
    peer_ms = bench.run_in_page("umap", file)
    our_ms = median(bench.run_in_page("cluster", file)["runs"][0]["pictureMs"] for _ in range(3))
    bench.record_row(
        "other-peers",
        work,
        1,
        "umap-js",
        format_duration(peer_ms),
        "–",
        bench.format_speedup(work, peer_ms, our_ms, 10),
    )


def measure_recall(bench: Benchmark, work: str, load_data: Callable[[], LabelledPoints]) -> None:
    arguments = ["cargo", "run", "--quiet", "--release", "--example", "recall", str(bench.save_points(load_data()))]
    result = float(subprocess.check_output(arguments, cwd=ROOT))
    bench.check_condition(result >= MIN_RECALL, f"{work}: recall {result:.3f}")
    bench.record_row("recall", work, f"{result:.3f}")


def measure_scaling(bench: Benchmark, work: str, load_data: Callable[[], LabelledPoints]) -> None:
    file = bench.save_points(load_data())
    arguments = ["time", "--format=%M", str(bench.command), "run", str(file), "--threads", "1", "--json"]
    process = subprocess.run(arguments, check=True, capture_output=True, text=True)
    native, native_peak = json.loads(process.stdout), int(process.stderr.split()[-1]) * 1.024e-3
    page = bench.run_in_page("cluster", file)
    (run,) = page["runs"]
    bench.check_condition(run["fingerprint"] == native["fingerprint"], f"{work}: results differ")
    bench.check_condition(page["peak"] < MAX_PAGE_MEGABYTES, f"{work}: the page took {page['peak']:.0f} MB")
    longest = format_duration(run["longestTask"]) if run["longestTask"] else "under 50 ms"
    cells = [format_duration(native["compute_ms"]), f"{native_peak:,.0f} MB", format_duration(run["computeMs"])]
    bench.record_row("scaling", work, *cells, f"{page['peak']:,.0f} MB", format_duration(run["pictureMs"]), longest)


def measure_drag(bench: Benchmark, work: str) -> None:
    measured = bench.run_in_page("drag", workers=os.cpu_count() or 1)
    metrics, pictures, rate = measured["figures"], measured["pictures"], measured["perSecond"]
    bench.check_condition(min(metrics, pictures) > 0.5, f"{work}: {min(metrics, pictures):.0%} of the frames")
    fractions = f"a new result's figures on {metrics:.0%} of its frames and a new picture on {pictures:.0%}"
    text = f"On all cores, a drag of d shows {fractions}, at {rate:.0f} frames a second."
    print(text)
    if bench.writes_docs:
        common.write_section(DOC_PATH, "drag", text)


def describe_machine(bench: Benchmark) -> str:
    processor = next(line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name"))
    width = next((name for name in ("avx512f", "avx2") if name in Path("/proc/cpuinfo").read_text()), "no AVX")
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    rust = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    browser = bench.run_in_page("cluster", bench.save_points(common.generate_moons(100, 1)))["version"]
    machine = f"{processor.split(':')[1].strip()} ({width}), {os.cpu_count()} cores, {gigabytes:.0f} GB"
    return f"Measured on {machine}, with Rust {rust} and headless Chromium {browser}."


def list_measurements(
    directory: Path, fashion_directory: Path
) -> list[tuple[Callable[..., None], str, *tuple[Any, ...]]]:
    """Lists each row's measurement, its name and the measurement's other arguments."""
    table = {name: partial(common.load_table, directory, name) for name in ("mnist-1000", "coil20", "usps")}
    moons = {n: partial(common.generate_moons, n, OVERLAP) for n in (1000, 10_000, 20_000, 100_000, 200_000, 1_000_000)}
    fashion = {n: partial(common.load_fashion, n, fashion_directory) for n in (700, 7000, 20_000, 70_000)}
    noise = LabelledPoints(np.random.default_rng(0).normal(size=(20_000, 16)), np.zeros(20_000))
    small_peers = ("Spectral, arpack", "EVoC")
    return [
        (measure_clustering, "Moons, 1,000", moons[1000], "Spectral, arpack", (1.5, 1.2)),
        *((measure_clustering, f"Moons, {n:,}", moons[n], "Spectral, amg", (1.5, 1.2)) for n in (20_000, 200_000)),
        *((measure_clustering, "MNIST, 1,000 × 784", table["mnist-1000"], peer, (2, 1.5)) for peer in small_peers),
        *((measure_clustering, "COIL-20, 1,440 × 1,024", table["coil20"], peer, (2, 1.5)) for peer in small_peers),
        (measure_clustering, "USPS, 9,298 × 256", table["usps"], "EVoC", (6, 4)),
        *((measure_clustering, f"Fashion-MNIST, {n:,} × 784", fashion[n], "EVoC", (6, 4)) for n in (20_000, 70_000)),
        (measure_clustering, "Embeddings, 100,000 × 384", partial(common.generate_embeddings, 100_000), "EVoC", (3, 2)),
        (measure_communities, "Planted graph, 100,000", partial(common.generate_planted_graph, 100_000), (1.5, 1)),
        (
            measure_communities,
            "Scale-free graph, 100,000",
            partial(common.generate_scale_free_graph, 100_000),
            (1.5, 1),
        ),
        (measure_resistances, "All-pairs resistance, 2,000 vertices"),
        (measure_picture, "File to picture, USPS", table["usps"]),
        (measure_recall, "USPS", table["usps"]),
        *((measure_recall, f"Fashion-MNIST, {n:,}", fashion[n]) for n in (20_000, 70_000)),
        (measure_recall, "Gaussian noise, 20,000 × 16", lambda: noise),
        *((measure_scaling, f"Moons, {n:,}", moons[n]) for n in (10_000, 100_000, 1_000_000)),
        *((measure_scaling, f"Fashion-MNIST, {n:,} × 784", fashion[n]) for n in (700, 7000, 70_000)),
        (measure_drag, "Drag of d"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="holds mnist-1000.csv.gz, coil20.csv.gz and usps.csv.gz")
    parser.add_argument("only", nargs="*", help="run only rows that contain one of these, as in 'scaling: moons'")
    parser.add_argument(
        "--fashion", type=Path, default=common.FASHION_DIRECTORY, help="holds Fashion-MNIST's four files"
    )
    parser.add_argument("--print-only", action="store_true", help="leave the docs as they are")
    arguments = parser.parse_args()
    subprocess.run(["npm", "run", "build"], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as temp_directory:
        bench = Benchmark(common.build_command(), Path(temp_directory), not arguments.print_only)
        for measure, work, *rest in list_measurements(arguments.directory, arguments.fashion):
            if any(part.lower() in f"{measure.__name__}: {work}".lower() for part in arguments.only or [""]):
                try:
                    measure(bench, work, *rest)
                except subprocess.CalledProcessError as error:
                    bench.failures.append(f"{work}: {error}")
        if bench.writes_docs:
            common.write_section(DOC_PATH, "machine", describe_machine(bench))
    sys.exit("\n".join(bench.failures) or None)


if __name__ == "__main__":
    main()

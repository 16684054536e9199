"""Times the ten nearest by commute time on Fashion-MNIST beside EVoC and NetworKit, and checks them against LAPACK.

python bench/estimates.py [ROWS...] rewrites the table in docs/distances.md. It needs about 8 GB.
"""

import multiprocessing
import re
import subprocess
import sys
import tempfile
import time
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median

import common
import networkit
import numpy as np
import pandas as pd
import scipy.sparse
import speed_peers
from scipy.linalg import lapack
from scipy.sparse.csgraph import connected_components, laplacian

NEAREST_COUNT = 10
THREAD_COUNT = 2
RUN_COUNT = 3
MAX_DENSE_ROWS = 20_000  # The exact answer takes a dense inverse.
NETWORKIT_TIMEOUT_SECONDS = 180


def time_nearest(command: Path, file: Path) -> tuple[float, str, np.ndarray]:
    """The seconds from file to file, the error that the command reports, and its rows of source, target, distance."""
    out = file.with_name("nearest.npy")
    arguments = [
        "distance",
        file,
        "--nearest",
        NEAREST_COUNT,
        "--after",
        "--kind",
        "commute",
        "--threads",
        THREAD_COUNT,
        "--out",
        out,
    ]
    times = []
    for _ in range(RUN_COUNT):
        started = time.perf_counter()
        notes = subprocess.run([command, *map(str, arguments)], check=True, capture_output=True, text=True).stderr
        times.append(time.perf_counter() - started)
    error = re.search(r"off by (.+%)", notes)
    return median(times), error[1] if error else "exact", np.load(out)


def load_largest_component(command: Path, file: Path, count: int) -> tuple[np.ndarray, scipy.sparse.csr_array]:
    """The vertices and the weights of the densified graph's largest component."""
    common.run_densify(command, "run", file, "--out", file.with_name("run"))
    edges = pd.read_csv(file.with_name("run") / "edges.csv").query("weight > 0")
    upper = scipy.sparse.csr_array((edges.weight, (edges.source, edges.target)), shape=(count, count))
    _, component = connected_components(upper, directed=False)
    members = np.flatnonzero(component == np.bincount(component).argmax())
    return members, (upper + upper.T)[members][:, members]


def compute_exact_nearest(graph: scipy.sparse.csr_array, sources: np.ndarray) -> np.ndarray:
    """From the inverse of L + 1/n, which gives the same resistances as the pseudo-inverse of L."""
    matrix = laplacian(graph).toarray(order="F")
    matrix += 1 / len(matrix)
    factor, failure = lapack.dpotrf(matrix, overwrite_a=True)
    if failure:
        raise ArithmeticError("The Laplacian could not be factored.")
    upper, _ = lapack.dpotri(factor, overwrite_c=True)
    diagonal = upper.diagonal()
    resistances = diagonal[sources, None] + diagonal - 2 * (upper[sources] + upper[:, sources].T)
    resistances[np.arange(len(sources)), sources] = np.inf
    return np.argpartition(resistances, NEAREST_COUNT, axis=1)[:, :NEAREST_COUNT]


def compute_recall(actual: np.ndarray, members: np.ndarray, graph: scipy.sparse.csr_array) -> float:
    """The fraction of the exact nearest that were found, for every tenth vertex."""
    sources = np.arange(0, len(members), 10)
    pairs = set(map(tuple, actual[:, :2].astype(int).tolist()))
    exact = zip(
        members[sources].repeat(NEAREST_COUNT), members[compute_exact_nearest(graph, sources)].ravel(), strict=True
    )
    return float(np.mean([pair in pairs for pair in exact]))


def run_networkit(graph: scipy.sparse.csr_array, pipe: Connection) -> None:
    networkit.setNumberOfThreads(THREAD_COUNT)
    network = networkit.Graph(graph.shape[0], weighted=True)
    upper = scipy.sparse.triu(graph, format="coo")
    for a, b, weight in zip(upper.row.tolist(), upper.col.tolist(), upper.data.tolist(), strict=True):
        network.addEdge(a, b, weight)
    pipe.send("ready")
    started = time.perf_counter()
    networkit.distance.CommuteTimeDistance(network).runParallelApproximation()
    pipe.send(time.perf_counter() - started)


def time_networkit(graph: scipy.sparse.csr_array) -> float | None:
    """The time that its projections take at the default tolerance, before any search. None if it was stopped."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe()
    process = context.Process(target=run_networkit, args=(graph, sender))
    process.start()
    sender.close()
    receiver.recv()
    seconds = receiver.recv() if receiver.poll(NETWORKIT_TIMEOUT_SECONDS) else None
    process.kill()
    return seconds


def measure_row(command: Path, count: int) -> list[str]:
    data = common.load_fashion(count)
    with tempfile.TemporaryDirectory() as directory:
        file = Path(directory) / "images.npy"
        np.save(file, data.points.astype(np.uint8))
        seconds, error, actual = time_nearest(command, file)
        members, graph = load_largest_component(command, file, count)
    evoc = speed_peers.time_clustering("EVoC", data, THREAD_COUNT, RUN_COUNT)[0] / 1000
    peer = time_networkit(graph)
    return [
        f"{count:,}",
        f"{seconds:.2f} s",
        f"{evoc:.2f} s",
        f"over {NETWORKIT_TIMEOUT_SECONDS} s" if peer is None else f"{peer:.0f} s",
        error,
        f"{compute_recall(actual, members, graph):.3f}" if count <= MAX_DENSE_ROWS else "–",
    ]


def main(counts: list[int]) -> None:
    command = common.build_command()
    header = ["Rows", "Ten nearest", "EVoC's clusters", "NetworKit's set-up", "Reported error", "Recall"]
    table = common.format_table(header, [measure_row(command, count) for count in counts], text_columns=0)
    print(table)
    common.write_section(common.ROOT / "docs" / "distances.md", "estimates", table)


if __name__ == "__main__":
    main([int(argument) for argument in sys.argv[1:]] or [20_000, 70_000])

"""Times the SDP of Eq. 10 on 100 points beside CVXPY with SCS, and writes the table in docs/baselines.md.

npm run build && OMP_NUM_THREADS=1 python bench/sdp.py DATA_DIRECTORY
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import common
import cvxpy as cp
import numpy as np
import pandas as pd
import scipy.sparse

POINT_COUNT = 100
CUT_BOUND = 2
LOG_DET = 1000  # The paper's K.
SCS_TIMEOUT_SECONDS = 8  # On some graphs it would take minutes.


def time_scs(edges: pd.DataFrame, log_det: int) -> tuple[float, str]:
    """The seconds that CVXPY takes with SCS at its defaults, and what it finds."""
    first, second = np.triu_indices(POINT_COUNT, 1)
    graph = np.zeros((POINT_COUNT, POINT_COUNT))
    graph[edges.source, edges.target] = edges.original_weight
    fractions = graph[first, second] / graph.sum()
    entries = np.concatenate(
        [a * POINT_COUNT + b for a, b in [(first,) * 2, (second,) * 2, (first, second), (second, first)]]
    )
    signs, pairs = np.repeat([1, 1, -1, -1], len(first)), np.tile(np.arange(len(first)), 4)
    to_laplacian = scipy.sparse.csr_matrix((signs, (entries, pairs)))
    allowed = CUT_BOUND * (to_laplacian @ fractions).reshape(POINT_COUNT, POINT_COUNT)

    started = time.perf_counter()
    weights, total = cp.Variable(len(first)), cp.Variable()
    slack = total * allowed - cp.reshape(to_laplacian @ weights, (POINT_COUNT, POINT_COUNT), order="C")
    constraints = [weights >= 0, weights <= 1, total == cp.sum(weights)]
    if log_det:
        # A Laplacian is singular, so one vertex is grounded. That changes log det by a constant.
        problem = cp.Problem(cp.Maximize(total / log_det + cp.log_det(slack[1:, 1:])), constraints)
    else:
        problem = cp.Problem(cp.Maximize(total), [*constraints, slack >> 0])
    problem.solve(solver=cp.SCS, time_limit_secs=SCS_TIMEOUT_SECONDS * (5 if log_det else 1))
    return time.perf_counter() - started, f"{total.value:.2f}" + ("" if problem.status == cp.OPTIMAL else "†")


def time_in_chromium(experiment: Path) -> float:
    """The seconds that the page's Worker takes to reach the same fingerprint."""
    job = json.dumps({"file": str(experiment), "workers": 1})
    return float(subprocess.check_output(["node", "bench/speed_page.ts", "replay", job], cwd=common.ROOT)) / 1000


def measure_row(command: Path, name: str, points: np.ndarray, recipe: str, log_det: int) -> list[str]:
    with tempfile.TemporaryDirectory() as directory:
        file, out = Path(directory) / "points.npy", Path(directory) / "out"
        np.save(file, points)
        flags = ["--recipe", recipe, "--method", "sdp", "--cut-bound", CUT_BOUND, "--threads", 1, "--out", out]
        report = common.run_densify(command, "run", file, *flags, "--log-det", log_det)
        edges = pd.read_csv(out / "edges.csv")
        page_seconds = time_in_chromium(out / "experiment.json")
    peer_seconds, optimum = time_scs(edges, log_det)
    times = [f"{seconds:.2f} s" for seconds in (report["compute_ms"] / 1000, page_seconds, peer_seconds)]
    return [name, recipe, str(log_det), *times, f"{edges.weight.sum():.2f}", f"{report['residual']:.0e}", optimum]


def main(directory: Path) -> None:
    command = common.build_command()
    sets = {
        "Moons": common.generate_moons(POINT_COUNT, -2).points,
        "MNIST": common.load_table(directory, "mnist-1000").points[:POINT_COUNT],
    }
    settings = [("paper", 0), ("adaptive", 0), ("paper", LOG_DET)]
    rows = [measure_row(command, name, points, *setting) for name, points in sets.items() for setting in settings]
    header = ["Points", "Recipe", "K", "Native", "Chromium", "CVXPY with SCS", "Our Σw′", "Our gap", "SCS's Σw′"]
    table = common.format_table(header, rows, text_columns=2)
    print(table)
    common.write_section(common.ROOT / "docs" / "baselines.md", "sdp-speed", table)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The peers of the speed benchmark. Each is given the class count, and otherwise keeps its defaults."""

import random
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median

import igraph
import networkx as nx
import numba
import numpy as np
from common import LabelledPoints
from evoc import EVoC
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits


def run_spectral(solver: str, points: np.ndarray, class_count: int, thread_count: int) -> np.ndarray:
    model = SpectralClustering(
        class_count, eigen_solver=solver, affinity="nearest_neighbors", n_jobs=thread_count, random_state=0
    )
    return model.fit_predict(points)


def run_evoc(points: np.ndarray, class_count: int, _thread_count: int) -> np.ndarray:
    return EVoC(approx_n_clusters=class_count).fit_predict(points)


PEERS: dict[str, Callable[[np.ndarray, int, int], np.ndarray]] = {
    "Spectral, arpack": partial(run_spectral, "arpack"),
    "Spectral, amg": partial(run_spectral, "amg"),
    "EVoC": run_evoc,
}


@contextmanager
def limit_threads(thread_count: int) -> Iterator[None]:
    numba.set_num_threads(thread_count)
    with threadpool_limits(thread_count), warnings.catch_warnings(action="ignore"):
        yield
    # Idle thread pools spin for a moment, and must not slow what is timed next.
    time.sleep(0.3)


def time_clustering(name: str, data: LabelledPoints, thread_count: int, run_count: int) -> tuple[float, float]:
    """The median milliseconds and the median ARI, after a run on a part of the data has compiled everything."""
    points = data.points.astype(np.float32) if name == "EVoC" else data.points
    times, scores = [], []
    with limit_threads(thread_count):
        PEERS[name](points[:5000], data.class_count, thread_count)
        for _ in range(run_count):
            start = time.perf_counter()
            clusters = PEERS[name](points, data.class_count, thread_count)
            times.append(1e3 * (time.perf_counter() - start))
            scores.append(adjusted_rand_score(data.labels, clusters))
    return median(times), median(scores)


def time_leiden(edges: np.ndarray, run_count: int) -> tuple[float, np.ndarray]:
    """The median milliseconds of igraph's Leiden for modularity, which has one thread, and its communities."""
    graph, times = igraph.Graph(edges=edges.tolist()), []
    for _ in range(run_count):
        random.seed(0)
        start = time.perf_counter()
        clusters = graph.community_leiden(objective_function="modularity")
        times.append(1e3 * (time.perf_counter() - start))
    return median(times), np.array(clusters.membership)


def time_resistances(edges: np.ndarray, thread_count: int) -> tuple[float, np.ndarray]:
    """The milliseconds that networkx takes for all pairs, and its resistances from vertex 0."""
    graph = nx.Graph(edges.tolist())
    with limit_threads(thread_count):
        start = time.perf_counter()
        table = nx.resistance_distance(graph)
        return 1e3 * (time.perf_counter() - start), np.array([table[0][vertex] for vertex in sorted(graph)])

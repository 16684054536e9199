"""Scores how well commute time finds a vertex's own class, and writes the tables of docs/commute.md.

The graphs come from the command's edges.csv, and every distance is computed here, by dense linear algebra.
"""

import argparse
import tempfile
from pathlib import Path

import common
import numpy as np
import pandas as pd
import sets
from scipy.sparse.csgraph import connected_components

DOC_PATH = common.ROOT / "docs" / "commute.md"
MAX_POINT_COUNT = 1500
PARTS = {
    "images and tables": ["images", "tables"],
    "points, second suite": ["real points"],
    "graphs": ["graphs"],
    "graphs, second suite": ["real graphs"],
    "shapes": ["shapes"],
}
RIVALS = ["Densified", "Not densified", "Amplified", "Manifold ranking", "Diffusion cosine"]
ABLATIONS = {
    "No walks": ["--walks", "off"],
    "8 edges a vertex": ["--edges-per-vertex", "8"],
    "No oracle": ["--oracle", "1"],
    "All seeds": ["--seeds", "1"],
    "No line graph": ["--edginess", "off"],
    "No filter": ["--filter", "0"],
    "No balance": ["--balance", "off"],
}


def build_dense_graphs(
    command: Path, temp_directory: Path, data: sets.LabelledSet, *options: str
) -> tuple[np.ndarray, np.ndarray]:
    """The graphs before and after, as dense matrices."""
    sets.run_clustering(command, temp_directory, data, "--clusters", 1, *options)
    edges = pd.read_csv(temp_directory / "out" / "edges.csv")
    before, after = np.zeros((2, len(data.labels), len(data.labels)))
    before[edges["source"], edges["target"]] = edges["original_weight"]
    after[edges["source"], edges["target"]] = edges["weight"]
    return before + before.T, after + after.T


def compute_resistances(graph: np.ndarray) -> np.ndarray:
    """Within a component, commute time is this times a constant."""
    result = np.full(graph.shape, np.inf)
    count, component = connected_components(graph > 0)
    for index in range(count):
        block = np.ix_(component == index, component == index)
        laplacian = np.diag(graph[block].sum(axis=1)) - graph[block]
        inverse = np.linalg.inv(laplacian + 1 / len(laplacian))
        result[block] = np.add.outer(inverse.diagonal(), inverse.diagonal()) - 2 * inverse
    return result


def compute_spectrum(graph: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues of the normalised Laplacian in ascending order, and its eigenvectors."""
    roots = np.sqrt(graph.sum(axis=1))
    return np.linalg.eigh(np.eye(len(graph)) - graph / np.outer(roots, roots))


def compute_diffusion_cosines(graph: np.ndarray) -> np.ndarray:
    """The exact cosine of two lazy walkers' distributions, less the stationary one, averaged over t, 2t and 4t steps.

    t is 5/λ₂₀, within 6 to 200.
    """
    eigenvalues, eigenvectors = compute_spectrum(graph)
    stationary = np.sqrt(graph.sum(axis=1) / graph.sum())
    eigenvectors -= np.outer(stationary, stationary @ eigenvectors)
    base_length = np.clip(5 / max(eigenvalues[19], 1e-9), 6, 200)
    cosines = np.zeros(graph.shape)
    for step_count in base_length * np.array([1, 2, 4]):
        rows = eigenvectors * (1 - eigenvalues / 2).clip(0) ** step_count
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
        cosines += rows @ rows.T / 3
    return cosines


def compute_gap_ratio(before: np.ndarray, after: np.ndarray) -> float:
    """λ₂ after densifying over λ₂ before, on the largest component. NaN if that has under nine tenths of the vertices."""
    _, components = connected_components(before > 0)
    is_member = components == np.bincount(components).argmax()
    if is_member.mean() < 0.9:
        return np.nan
    block = np.ix_(is_member, is_member)
    return float(compute_spectrum(after[block])[0][1] / compute_spectrum(before[block])[0][1])


def format_gap_ratios(scores: pd.DataFrame) -> str:
    rows = []
    for name, groups in PARTS.items():
        ratios = scores.loc[scores["group"].isin(groups), "Gap ratio"].dropna()
        rows.append([name, f"{(ratios < 1).sum()} of {len(ratios)}", f"{ratios.median():.2f}"])
    return common.format_table(["Sets", "λ₂ falls on", "Median of λ₂ after over before"], rows)


def compute_mean_average_precision(distances: np.ndarray, labels: np.ndarray) -> float:
    """Every vertex ranks all others."""
    np.fill_diagonal(distances, -np.inf)
    hits = labels[np.argsort(distances, axis=1)[:, 1:]] == labels[:, None]
    precisions = hits.cumsum(axis=1) / np.arange(1, len(labels))
    return float(np.mean((precisions * hits).sum(axis=1) / hits.sum(axis=1).clip(1)))


def score_distances(command: Path, temp_directory: Path, data: sets.LabelledSet) -> dict[str, float]:
    before, after = build_dense_graphs(command, temp_directory, data)
    undensified, inverse_degrees = compute_resistances(before), 1 / before.sum(axis=1)
    products = np.outer(inverse_degrees, inverse_degrees)
    step = before * np.sqrt(products)
    distances = {
        "Densified": compute_resistances(after),
        "Not densified": undensified,
        "Amplified": undensified - np.add.outer(inverse_degrees, inverse_degrees) + 2 * before * products,
        "Manifold ranking": -np.linalg.inv(np.eye(len(step)) - 0.99 * step),
        "Diffusion cosine": -compute_diffusion_cosines(before),
    }
    distances |= {
        name: compute_resistances(build_dense_graphs(command, temp_directory, data, *flags)[1])
        for name, flags in ABLATIONS.items()
    }
    scores = {name: compute_mean_average_precision(table, data.labels) for name, table in distances.items()}
    return scores | {"Gap ratio": compute_gap_ratio(before, after)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    directory, command, rows = parser.parse_args().directory, common.build_command(), {}
    with tempfile.TemporaryDirectory() as temp_directory:
        for full_set in sets.load_sets(directory):
            data = (
                full_set
                if full_set.is_graph
                else full_set.select_rows(np.arange(min(len(full_set.labels), MAX_POINT_COUNT)))
            )
            rows[data.name] = {"group": data.group, **score_distances(command, Path(temp_directory), data)}
    scores = pd.DataFrame.from_dict(rows, orient="index")
    means = sets.compute_group_means(scores, PARTS)
    common.write_section(DOC_PATH, "means", sets.format_scores(means, RIVALS, "Sets"))
    common.write_section(DOC_PATH, "ablation", sets.format_scores(means, ["Densified", *ABLATIONS], "Sets"))
    common.write_section(DOC_PATH, "gap", format_gap_ratios(scores))
    common.write_section(DOC_PATH, "sets", sets.format_scores(scores, RIVALS, "Set"))


if __name__ == "__main__":
    main()

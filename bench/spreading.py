"""Scores `--spread` with one and three labels a class beside its peers, and writes the table of docs/exploring.md.

The directory is that of accuracy.py. It may also have `graphs/NAME.edges.csv`, each with a `NAME.labels.csv` of `id,label`.
"""

import argparse
import tempfile
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import common
import numpy as np
import pandas as pd
import scipy.sparse as sp
from common import ROOT
from scipy.sparse.csgraph import connected_components, laplacian
from scipy.sparse.linalg import splu
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading

MAX_ROW_COUNT = 2000
TRIAL_COUNT = 10


@dataclass(frozen=True)
class Case:
    group: str
    file: Path
    labels: pd.Series
    """Each vertex's class, by its id."""
    points: np.ndarray | None = None


def list_cases(directory: Path, temp_directory: Path) -> Iterator[Case]:
    for name, row in pd.read_csv(directory / "manifest.tsv", sep="\t", index_col="name").iterrows():
        data = common.load_table(directory, str(name))
        points, file = data.points[:MAX_ROW_COUNT], temp_directory / f"{name}.npy"
        np.save(file, points)
        scaled = StandardScaler().fit_transform(points) if row["scale"] == "standard" else points
        yield Case(row["group"], file, pd.Series(data.labels[:MAX_ROW_COUNT]), scaled)
    for file in sorted(directory.glob("graphs/*.edges.csv")):
        labels = pd.read_csv(file.with_name(file.name.replace(".edges.", ".labels.")), index_col="id")["label"]
        yield Case("graphs", file, labels)


class PoissonLearning:
    """Poisson learning (Calder, Cook, Thorpe and Slepčev), solved exactly in each component."""

    def __init__(self, graph: sp.csr_array) -> None:
        self.degrees = graph.sum(axis=1) + 1e-12
        self.components = connected_components(graph)[1]
        self.factor = splu(sp.csc_array(laplacian(graph) + sp.diags_array(1e-9 * self.degrees)))

    def predict(self, known: np.ndarray) -> np.ndarray:
        given = (known[:, None] == np.arange(known.max() + 1)).astype(float)
        sources, bonus = given.copy(), np.zeros_like(given)
        for component in np.unique(self.components[known >= 0]):
            inside = self.components == component
            fractions = given[inside & (known >= 0)].mean(axis=0)
            sources[inside & (known >= 0)] -= fractions
            bonus[inside] = np.where(fractions > 0, 0, -np.inf)
        return np.argmax(self.factor.solve(sources) + bonus, axis=1)


def run_label_spreading(graph: sp.csr_array, known: np.ndarray, **options: float) -> np.ndarray:
    model = LabelSpreading(kernel=lambda *_: sp.csr_matrix(graph), **options)
    return model.fit(np.zeros((len(known), 1)), known).transduction_


def score_case(command: Path, case: Case, temp_directory: Path) -> Iterator[dict[str, object]]:
    """Yields each method's accuracy on the unlabelled vertices, for each draw of labels."""
    common.run_densify(command, "run", case.file, "--out", temp_directory / "run")
    edges, ids = pd.read_csv(temp_directory / "run" / "edges.csv"), case.labels.index
    endpoints = (ids.get_indexer(pd.Index(edges["source"])), ids.get_indexer(pd.Index(edges["target"])))
    upper = sp.csr_array((edges["original_weight"], endpoints), shape=(len(ids), len(ids)))
    original, true_labels = upper + upper.T, pd.factorize(case.labels)[0]
    poisson, random = PoissonLearning(original), np.random.default_rng(0)
    # H is made once, and then given as a graph.
    edges.query("weight > 0")[["source", "target", "weight"]].to_csv(temp_directory / "h.csv", index=False)

    def run_command(known: np.ndarray) -> np.ndarray:
        pd.DataFrame({"id": ids, "label": known}).query("label >= 0").to_csv(temp_directory / "known.csv", index=False)
        arguments = [
            "--labels",
            temp_directory / "known.csv",
            "--label",
            "label",
            "--spread",
            "--out",
            temp_directory / "out",
        ]
        common.run_densify(command, "run", temp_directory / "h.csv", "--method", "none", *arguments)
        return pd.read_csv(temp_directory / "out" / "nodes.csv", index_col="id")["predicted"].reindex(ids).to_numpy()

    for labels_per_class in [1, 3] * TRIAL_COUNT:
        known = np.full(len(ids), -1)
        for label in np.unique(true_labels):
            known[random.permutation(np.flatnonzero(true_labels == label))[:labels_per_class]] = label
        predictions = {
            "Ours": run_command(known),
            "Poisson learning on W": poisson.predict(known),
            "LabelSpreading": run_label_spreading(original, known)
            if case.points is None
            else LabelSpreading(kernel="knn").fit(case.points, known).transduction_,
            "LabelSpreading on W, α = 0.99": run_label_spreading(original, known, alpha=0.99, max_iter=300),
        }
        accuracies = {name: (labels == true_labels)[known < 0].mean() for name, labels in predictions.items()}
        yield {"group": case.group, "each": labels_per_class, **accuracies}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--command", type=Path, help="a densify that is already built")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    command = arguments.command or common.build_command()
    with tempfile.TemporaryDirectory() as name:
        temp_directory = Path(name)
        scores = pd.DataFrame(
            row
            for case in list_cases(arguments.directory, temp_directory)
            for row in score_case(command, case, temp_directory)
        )
    methods, rows = list(scores.columns[2:]), []
    for labels_per_class, part in scores.groupby("each"):
        for group, sets in [*part.groupby("group", sort=False), ("**all**", part)]:
            means = sets[methods].mean()
            cells = [f"**{mean:.3f}**" if mean == means.max() else f"{mean:.3f}" for mean in means]
            rows.append([f"{group} ({len(sets) // TRIAL_COUNT})", labels_per_class, *cells])
    table = common.format_table(["Sets", "Labels a class", *methods], rows)
    common.write_section(ROOT / "docs" / "exploring.md", "spreading", table)
    print(table)


if __name__ == "__main__":
    main()

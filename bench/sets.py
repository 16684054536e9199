"""The labelled sets of the accuracy benchmarks, and the command's clusters on them.

The directory holds NAME.csv.gz files, each with a `label` column, and a `manifest.tsv` with the columns `name`, `group`
and `scale`. Its subdirectory `graphs` holds NAME.edges.csv (`source`, `target`) and NAME.labels.csv (`id`, `label`).
Its subdirectory `real` holds a second suite in the same layout.
"""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import common
import numpy as np
import pandas as pd


@dataclass(frozen=True)
class LabelledSet:
    """Points, one to a row, or else edges between the vertices 0 to n − 1. A label of −1 is not scored."""

    name: str
    group: str
    values: np.ndarray
    labels: np.ndarray
    scale: str = "none"

    @property
    def is_graph(self) -> bool:
        return self.group.endswith("graphs")

    @property
    def class_count(self) -> int:
        return len(np.unique(self.labels[self.labels >= 0]))

    def select_rows(self, selected: np.ndarray) -> "LabelledSet":
        return replace(self, values=self.values[selected], labels=self.labels[selected])


def load_sets(directory: Path) -> Iterator[LabelledSet]:
    """Loads both suites. The second has only the groups `real points` and `real graphs`."""
    yield from load_suite(directory)
    for data in load_suite(directory / "real"):
        yield replace(data, name=f"real/{data.name}", group="real graphs" if data.is_graph else "real points")


def load_suite(directory: Path) -> Iterator[LabelledSet]:
    for name, row in pd.read_csv(directory / "manifest.tsv", sep="\t", index_col="name").iterrows():
        data = common.load_table(directory, str(name))
        yield LabelledSet(str(name), row["group"], data.points, data.labels, row["scale"])
    for path in sorted(directory.glob("graphs/*.edges.csv")):
        name = path.name.removesuffix(".edges.csv")
        edges = pd.read_csv(path)[["source", "target"]].to_numpy()
        ids, indices = np.unique(edges, return_inverse=True)
        labels = pd.read_csv(path.with_name(f"{name}.labels.csv"), index_col="id")["label"][ids]
        yield LabelledSet(name, "graphs", indices.reshape(edges.shape), pd.factorize(labels)[0])


def run_clustering(command: Path, temp_directory: Path, data: LabelledSet, *options: object) -> np.ndarray:
    """Returns each vertex's cluster. The command never sees the labels, and leaves its files in `temp_directory`/out."""
    file = temp_directory / ("edges.csv" if data.is_graph else "points.npy")
    if data.is_graph:
        np.savetxt(file, data.values, fmt="%d", delimiter=",", header="source,target", comments="")
    else:
        np.save(file, data.values)
    arguments = [str(argument) for argument in (command, "run", file, "--out", temp_directory / "out", *options)]
    subprocess.run(arguments, check=True, capture_output=True)
    nodes = pd.read_csv(temp_directory / "out" / "nodes.csv")
    return np.asarray((nodes.sort_values("id") if data.is_graph else nodes)["cluster"])


def format_scores(scores: pd.DataFrame, columns: list[str], first_heading: str, bold: bool = True) -> str:
    """Formats `columns` of `scores` as Markdown, with the maximum of each row in bold."""

    def format_cell(value: float, best: float) -> str:
        text = "" if np.isnan(value) else f"{round(value, 3) + 0.0:.3f}"
        return f"**{text}**" if bold and round(value, 3) == round(best, 3) else text

    rows = [[name, *(format_cell(value, row.max()) for value in row)] for name, row in scores[columns].iterrows()]
    return common.format_table([first_heading, *columns], rows)


def compute_group_means(scores: pd.DataFrame, parts: dict[str, list[str]]) -> pd.DataFrame:
    """Returns the mean over the sets in each named list of groups."""
    selected = {name: scores[scores["group"].isin(groups)].drop(columns="group") for name, groups in parts.items()}
    return pd.DataFrame({f"{name} ({len(part)})": part.mean(skipna=False) for name, part in selected.items()}).T

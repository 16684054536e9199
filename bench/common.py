"""Shared code of the benchmarks: reading data, running the command and writing tables into the docs."""

import gzip
import json
import os
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
FASHION_DIRECTORY = Path("/usr/share/datasets/fashion-mnist")  # Debian's dataset-fashion-mnist


@dataclass(frozen=True)
class LabelledPoints:
    points: np.ndarray
    labels: np.ndarray

    @property
    def class_count(self) -> int:
        return len(np.unique(self.labels))


@dataclass(frozen=True)
class LabelledGraph:
    """Pairs of vertices, and each vertex's community where those are known."""

    edges: np.ndarray
    labels: np.ndarray | None


def load_table(directory: Path, name: str) -> LabelledPoints:
    """Reads the table NAME.csv.gz, whose column `label` holds the classes."""
    table = pd.read_csv(directory / f"{name}.csv.gz")
    return LabelledPoints(
        np.ascontiguousarray(table.drop(columns="label"), dtype=float), pd.factorize(table["label"])[0]
    )


def load_fashion(count: int, directory: Path = FASHION_DIRECTORY) -> LabelledPoints:
    """Reads the first images of Fashion-MNIST, the training set before the test set."""

    def read_array(kind: str, header: int) -> np.ndarray:
        parts = [gzip.decompress((directory / f"{part}-{kind}-ubyte.gz").read_bytes()) for part in ("train", "t10k")]
        return np.concatenate([np.frombuffer(part, np.uint8, offset=header) for part in parts])

    return LabelledPoints(
        read_array("images-idx3", 16).reshape(-1, 784)[:count].astype(float), read_array("labels-idx1", 8)[:count]
    )


def generate_moons(count: int, d: float, seed: int = 0) -> LabelledPoints:
    """The paper's double moon. A negative d interlocks the two."""
    random = np.random.default_rng(seed)
    radius, angle, labels = random.uniform(7, 13, count), random.uniform(0, np.pi, count), np.arange(count) % 2
    x, y = radius * np.cos(angle), radius * np.sin(angle)
    return LabelledPoints(np.column_stack([x + 10 * labels, np.where(labels == 1, -y - d, y)]), labels)


def generate_embeddings(count: int, dims: int = 384, groups: int = 300) -> LabelledPoints:
    """Unit vectors in groups of unequal size. As in text embeddings, later directions vary less."""
    random = np.random.default_rng(0)
    labels = random.choice(groups, count, p=random.dirichlet(np.full(groups, 4.0)))
    points = random.normal(size=(groups, dims))[labels] + random.normal(size=(count, dims))
    points /= np.sqrt(10 + np.arange(dims))
    return LabelledPoints((points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32), labels)


def simplify_edges(pairs: np.ndarray) -> np.ndarray:
    """Removes loops and duplicate pairs."""
    return np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]]), axis=0)


def generate_planted_graph(
    count: int, community_size: int = 1000, edges_per_vertex: int = 10, mixing: float = 0.3
) -> LabelledGraph:
    """Communities of one size, with `edges_per_vertex` edges each. The fraction `mixing` has uniformly random targets."""
    random = np.random.default_rng(0)
    sources = np.repeat(np.arange(count), edges_per_vertex)
    internal_targets = sources // community_size * community_size + random.integers(community_size, size=len(sources))
    endpoints = np.where(
        random.random(len(sources)) < mixing, random.integers(count, size=len(sources)), internal_targets
    )
    permutation = random.permutation(count)
    return LabelledGraph(
        simplify_edges(permutation[np.column_stack([sources, endpoints])]), np.argsort(permutation) // community_size
    )


def generate_scale_free_graph(count: int, edges_per_vertex: int = 10) -> LabelledGraph:
    """Preferential attachment (Barabási and Albert): a new edge leads to an endpoint of a random earlier one."""
    endpoints = [0, 1]
    for index, draw in enumerate(np.random.default_rng(0).random((count - 2) * edges_per_vertex).tolist()):
        endpoints += [2 + index // edges_per_vertex, endpoints[int(draw * len(endpoints))]]
    return LabelledGraph(simplify_edges(np.reshape(endpoints, (-1, 2))), None)


def build_command() -> Path:
    """Builds `densify` for release, and returns its path."""
    subprocess.run(["cargo", "build", "--release", "--quiet", "--bin", "densify"], cwd=ROOT, check=True)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "densify"


def run_densify(command: Path, *arguments: object) -> dict[str, Any]:
    """Returns the output of `densify ARGUMENTS --json`."""
    return json.loads(subprocess.check_output([command, *map(str, arguments), "--json"]))


def time_process_ms(*arguments: object) -> float:
    """Returns the wall time of a process, in milliseconds."""
    start = time.perf_counter()
    subprocess.run(list(map(str, arguments)), check=True, capture_output=True)
    return 1e3 * (time.perf_counter() - start)


def measure_in_page(task: str, **job: object) -> Any:
    """Runs `task` of `speed_page.ts` in Chromium, and returns its measurements."""
    script = ROOT / "bench" / "speed_page.ts"
    return json.loads(subprocess.check_output(["node", script, task, json.dumps(job, default=str)], cwd=ROOT))


def format_duration(ms: float) -> str:
    return f"{ms:.{int(ms < 10)}f} ms" if ms < 1000 else f"{ms / 1000:.{1 + int(ms < 10_000)}f} s"


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> str:
    """Formats a Markdown table whose first `text_columns` are aligned left, and the others right."""
    rule = ["---" if column < text_columns else "---:" for column in range(len(header))]
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, rule, *rows])


def write_section(doc_path: Path, name: str, text: str) -> None:
    """Replaces the text between `<!-- NAME -->` and `<!-- /NAME -->` on a page of the docs."""
    start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
    before, rest = doc_path.read_text(encoding="utf-8").split(start)
    doc_path.write_text(f"{before}{start}\n\n{text}\n\n{end}{rest.split(end)[1]}", encoding="utf-8")

"""Scores the command's clusters beside its peers', and writes the tables of docs/accuracy.md.

The peers' scores are cached in target/, as they take most of the time. Delete that file to measure them again.
"""

import argparse
import json
import tempfile
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path

import accuracy_generated as generated
import common
import numpy as np
import pandas as pd
import sets
from sklearn.metrics import adjusted_rand_score

DOC_PATH = common.ROOT / "docs" / "accuracy.md"
PEER_CACHE_PATH = common.ROOT / "target" / "accuracy-peers.json"
PEERS_WITH_COUNT = ["k-means", "Ward", "Spectral", "Genie", "UMAP + k-means", "EVoC"]
K_VALUES = (5, 10, 15, 25, 35)
SAMPLE_COUNT = 10
FIRST_SUITE = ["images", "tables", "shapes"]
POINTS = {
    **{group: [group] for group in FIRST_SUITE},
    "all of these": FIRST_SUITE,
    "points, second suite": ["real points"],
    "generated": ["generated"],
}
# A third of the second suite. No choice of the space or the read-out may be made on these sets.
HELD_OUT_POINTS = ["lung", "isolet", "arrowheads", "relathe", "waveform", "dermatology", "swiss-notes", "cells"]
HELD_OUT_GRAPHS = ["interaction", "news-2cl3", "news-5cl3"]
GRAPHS = {"graphs": ["graphs"], "graphs, second suite": ["real graphs"]}


def compute_ari(data: sets.LabelledSet, clusters: np.ndarray) -> float:
    return float(adjusted_rand_score(data.labels[data.labels >= 0], clusters[data.labels >= 0]))


def score_command(command: Path, temp_directory: Path, data: sets.LabelledSet) -> dict[str, float]:
    run = partial(sets.run_clustering, command, temp_directory)
    run_with_count, suggested = partial(run, data, "--clusters", data.class_count), run(data)
    scores = {"Ours": compute_ari(data, run_with_count()), "Ours, no count": compute_ari(data, suggested)}
    scores["Not densified"] = compute_ari(data, run_with_count("--method", "none"))
    random = np.random.default_rng(0)
    order = random.permutation(len(data.values))
    if data.is_graph:
        permutation = random.permutation(len(data.labels))
        return scores | {
            "Reordered": adjusted_rand_score(
                suggested, run(replace(data, values=permutation[data.values[order]]))[permutation]
            )
        }
    scores |= {f"k = {k}": compute_ari(data, run_with_count("-k", k)) for k in K_VALUES}
    reordered = data.values[order][:, random.permutation(data.values.shape[1])]
    scores["Reordered"] = adjusted_rand_score(suggested[order], run(replace(data, values=reordered)))
    scores["Shifted and scaled"] = adjusted_rand_score(suggested, run(replace(data, values=0.37 * data.values + 1000)))
    samples = [random.permutation(len(suggested))[: len(suggested) * 95 // 100] for _ in range(SAMPLE_COUNT)]
    return scores | {
        "95% samples": float(
            np.mean([adjusted_rand_score(suggested[rows], run(data.select_rows(rows))) for rows in samples])
        )
    }


def score_peers(data: sets.LabelledSet) -> dict[str, float]:
    cache = json.loads(PEER_CACHE_PATH.read_text()) if PEER_CACHE_PATH.exists() else {}
    if data.name not in cache:
        # Importing the peers alone takes many seconds.
        import accuracy_peers

        cache[data.name] = {
            name: compute_ari(data, clusters) for name, clusters in accuracy_peers.run_peers(data).items()
        }
        PEER_CACHE_PATH.write_text(json.dumps(cache))
    return dict(cache[data.name])


def describe_false_positives(command: Path, temp_directory: Path) -> str:
    noise = [
        sets.LabelledSet("noise", "noise", points, np.zeros(len(points))) for points in generated.generate_noise_sets()
    ]
    false_positive_count = sum(sets.run_clustering(command, temp_directory, data).max() > 0 for data in noise)
    return f"Of {len(noise)} samples of uniform, Gaussian or discrete noise, {len(noise) - false_positive_count} get no clear clusters."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    directory, command, rows = parser.parse_args().directory, common.build_command(), {}
    warnings.simplefilter("ignore")
    generated_sets = [
        sets.LabelledSet(name, "generated", data.points, data.labels)
        for name, data in generated.generate_clustered_sets()
    ]
    with tempfile.TemporaryDirectory() as temp_directory:
        for data in [*sets.load_sets(directory), *generated_sets]:
            rows[data.name] = {
                "group": data.group,
                **score_command(command, Path(temp_directory), data),
                **score_peers(data),
            }
            print(f"{data.name}: {rows[data.name]['Ours']:.3f}", flush=True)
        common.write_section(DOC_PATH, "noise", describe_false_positives(command, Path(temp_directory)))

    scores = pd.DataFrame.from_dict(rows, orient="index")
    scores["Best in hindsight"] = scores[PEERS_WITH_COUNT].max(axis=1)
    points = sets.compute_group_means(scores, POINTS)
    all_means = sets.compute_group_means(scores, POINTS | GRAPHS)
    is_graph = scores["group"].str.endswith("graphs")
    graphs = pd.concat([scores[is_graph], sets.compute_group_means(scores, GRAPHS)])
    held_out = pd.DataFrame(
        {
            f"{kind} ({len(names)})": scores.loc[[f"real/{name}" for name in names]].mean(numeric_only=True)
            for kind, names in (("points", HELD_OUT_POINTS), ("graphs", HELD_OUT_GRAPHS))
        }
    ).T
    sections = {
        "held-out": sets.format_scores(
            held_out, ["Ours", "Not densified", "Spectral", "Ours, no count", "Leiden"], "Held out", bold=False
        ),
        "means": sets.format_scores(points, ["Ours", *PEERS_WITH_COUNT, "Best in hindsight"], "Sets"),
        "no-count": sets.format_scores(points, ["Ours, no count", "HDBSCAN", "Leiden"], "Sets"),
        "graphs": sets.format_scores(graphs, ["Ours", "Spectral", "Ours, no count", "Leiden", "Infomap"], "Graph"),
        "densifying": sets.format_scores(all_means, ["Not densified", "Ours"], "Sets"),
        "steadiness": sets.format_scores(
            all_means, ["Reordered", "Shifted and scaled", "95% samples"], "Sets", bold=False
        ),
        "k": sets.format_scores(points, [f"k = {k}" for k in K_VALUES], "Sets"),
        "sets": sets.format_scores(scores[~is_graph], ["Ours", *PEERS_WITH_COUNT], "Set"),
    }
    for name, text in sections.items():
        common.write_section(DOC_PATH, name, text)


if __name__ == "__main__":
    main()

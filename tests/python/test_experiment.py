"""Saved experiments, which the command must replay exactly."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from conftest import run_command
from dirichlet_densifier import DirichletDensifier


def save_and_replay(X: Any, directory: Path) -> tuple[str, pd.DataFrame]:
    """Returns the name of the experiment's data file, and the rows that the replay writes."""
    model = DirichletDensifier(2).fit(X)
    model.save_experiment(directory / "saved.json", labels=[None, *(f"group {label}" for label in model.labels_[1:])])
    report = run_command("replay", directory / "saved.json", "--out", directory)
    assert (report["matches"], report["fingerprint"], report["ari"]) == (True, model.fingerprint_, 1)
    return json.loads((directory / "saved.json").read_text())["source"]["file"]["name"], pd.read_csv(
        directory / "nodes.csv"
    )


def test_array_is_read_as_points_even_if_symmetric(moons: Any, tmp_path: Path) -> None:
    assert save_and_replay(moons[0], tmp_path)[0] == "points.npy"
    assert save_and_replay(np.corrcoef(np.random.default_rng(0).normal(size=(20, 30))), tmp_path)[0] == "points.npy"


def test_data_frame_preserves_column_names_and_categories(
    moons: Any, mixed_frame: pd.DataFrame, tmp_path: Path
) -> None:
    assert save_and_replay(pd.DataFrame(moons[0], columns=["source", "höhe, m"]), tmp_path)[1]["source"].notna().all()
    mixed_frame.loc[3, "colour"] = None
    assert save_and_replay(mixed_frame, tmp_path)[1]["pet"].tolist() == mixed_frame["pet"].tolist()


def test_categories_that_do_not_round_trip_are_saved_as_numbers(mixed_frame: pd.DataFrame, tmp_path: Path) -> None:
    assert save_and_replay(mixed_frame.assign(region=["NA", "EU", "AS"] * 40), tmp_path)[0] == "points.npy"


def test_graph_preserves_vertex_order_and_isolated_vertices(triangles: Any, tmp_path: Path) -> None:
    order = [6, 3, 0, 5, 1, 4, 2]
    assert save_and_replay(triangles[order][:, order] / 3, tmp_path)[1]["id"].tolist() == list(range(7))


def test_link_embeds_small_data_and_rejects_large(moons: Any) -> None:
    link = DirichletDensifier().fit(moons[0]).link("https://example.org/densifier/#old")
    assert link.count("#") == 1 and run_command("replay", link)["matches"]
    large = DirichletDensifier(1).fit(np.random.default_rng(0).normal(size=(500, 10)))
    pytest.raises(ValueError, large.link, "https://example.org/").match("too large for a link")

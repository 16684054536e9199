"""The estimator's compliance with scikit-learn, and its agreement with the command."""

import doctest
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
from conftest import run_command
from dirichlet_densifier import DirichletDensifier, _estimator
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator


def test_estimator_passes_scikit_learn_checks() -> None:
    check_estimator(DirichletDensifier(), on_skip=None)


def test_docstring_example_passes() -> None:
    assert doctest.testmod(_estimator) == (0, 1)


def test_signature_has_every_parameter_of_the_core(moons: Any) -> None:
    model = DirichletDensifier().fit(moons[0])
    assert {*model.parameters_, "recipe", "n_jobs"} == set(model.get_params())
    assert all(name in str(DirichletDensifier.__doc__) for name in model.parameters_)
    assert DirichletDensifier(**model.parameters_).fit(moons[0]).fingerprint_ == model.fingerprint_


def test_array_result_matches_the_command(moons: Any, tmp_path: Path) -> None:
    X, y = moons
    np.save(tmp_path / "moons.npy", X)
    model = DirichletDensifier().fit(X)
    report = run_command("run", tmp_path / "moons.npy", "--out", tmp_path)
    assert adjusted_rand_score(y, model.labels_) == 1
    assert [model.fingerprint_, model.n_clusters_, model.is_clear_, model.alternatives_] == [
        report[name] for name in ["fingerprint", "clusters", "is_clear", "alternatives"]
    ]
    edges = pd.read_csv(tmp_path / "edges.csv")
    for matrix, column in [(model.graph_, "weight"), (model.original_graph_, "original_weight")]:
        upper = sparse.csr_array((edges[column], (edges.source, edges.target)), shape=(300, 300))
        assert (matrix != upper + upper.T).nnz == 0

    changed = DirichletDensifier(3, recipe="paper", k=np.int64(7), unit_seeds=True, n_jobs=1)  # type: ignore[arg-type]
    flags = ["--clusters", 3, "--recipe", "paper", "-k", 7, "--unit-seeds"]
    assert changed.fit(X).fingerprint_ == run_command("run", tmp_path / "moons.npy", *flags)["fingerprint"]


def test_layout_and_precision_do_not_affect_the_result(moons: Any) -> None:
    X_float32 = moons[0].astype(np.float32)
    X = X_float32.astype(np.float64)
    packed = np.zeros(300, dtype=[("flag", "u1"), ("point", "f8", 2)])
    packed["point"] = X
    inputs = [X, X_float32, np.asfortranarray(X), X.repeat(2, 1)[:, ::2], X.astype(">f8"), packed["point"], X.tolist()]
    assert len({DirichletDensifier().fit(data).fingerprint_ for data in [*inputs, pd.DataFrame(X)]}) == 1


def test_category_encoding_matches_the_command(mixed_frame: pd.DataFrame, tmp_path: Path) -> None:
    mixed_frame.loc[3, "colour"] = None
    mixed_frame.to_csv(tmp_path / "mixed.csv", index=False)
    model = DirichletDensifier(2).fit(mixed_frame)
    roles = ["--category", "colour", "--category", "pet", "--ordered", "size=S|M|L", "--category", "ward"]
    assert model.fingerprint_ == run_command("run", tmp_path / "mixed.csv", "--clusters", 2, *roles)["fingerprint"]
    assert adjusted_rand_score(np.arange(120) % 2, model.labels_) == 1
    assert list(model.feature_names_in_) == list(mixed_frame) and "filled" in model.notes_[0]


def test_sparse_matrix_is_a_graph(triangles: sparse.csr_array) -> None:
    graph = triangles[:6, :6]
    for matrix in [graph, sparse.coo_matrix(graph), graph.astype(bool), sparse.triu(graph), graph + sparse.eye(6)]:
        model = DirichletDensifier(2).fit(matrix)
        assert model.labels_.tolist() == [0, 0, 0, 1, 1, 1]
        assert (model.original_graph_ != graph).nnz == 0


def test_unpickled_estimator_gives_the_same_results(
    moons: Any, mixed_frame: pd.DataFrame, triangles: sparse.csr_array
) -> None:
    for X in [moons[0], mixed_frame, triangles]:
        model = DirichletDensifier().fit(X)
        moons[0][:] = 0
        restored = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(model))))
        assert (restored.graph_ != model.graph_).nnz == 0
        assert np.array_equal(restored.commute_times(0), model.commute_times(0))


@pytest.mark.parametrize(
    ("parameters", "expected_message"),
    [
        ({"k": 0}, "k must be between"),
        ({"k": 2.5}, "Invalid k"),
        ({"oracle": np.nan}, "Invalid oracle"),
        ({"cut_bound": 0}, "cut_bound must be"),
        ({"n_clusters": "two"}, "Invalid n_clusters"),
        ({"n_clusters": 301}, "cluster count 301"),
        ({"method": "magic"}, "dirichlet"),
        ({"recipe": "best"}, "adaptive"),
    ],
)
def test_invalid_parameter_is_named(moons: Any, parameters: dict[str, Any], expected_message: str) -> None:
    with pytest.raises(ValueError, match=expected_message):
        DirichletDensifier(**parameters).fit(moons[0])


def test_invalid_data_is_named_and_leaves_no_stale_fit(mixed_frame: pd.DataFrame, triangles: sparse.csr_array) -> None:
    for X, expected_message in [
        (triangles[:, :5], "must be square"),
        (-triangles, "Negative"),
        (mixed_frame.assign(name=[f"p{row}" for row in range(120)]), "'name'.*names"),
        (mixed_frame.assign(when=pd.Timestamp(0)), "'when'"),
        (mixed_frame.assign(age=np.inf), "infinity"),
        (mixed_frame.reindex(range(121)), "Row 120"),
        (np.broadcast_to(0.0, (2, 100_001)), "limit of 100,000 columns"),
    ]:
        model = DirichletDensifier().fit(triangles)
        with pytest.raises((ValueError, TypeError), match=expected_message):
            model.fit(X)
        with pytest.raises(NotFittedError):
            model.commute_times()

"""Commute times and nearest neighbours, against NumPy's pseudo-inverse and closed forms."""

from typing import Any

import numpy as np
import pytest
from dirichlet_densifier import DirichletDensifier, EstimateWarning
from scipy import sparse


@pytest.mark.parametrize("after", [False, True])
def test_commute_times_match_the_pseudo_inverse(after: bool) -> None:
    model = DirichletDensifier().fit(np.random.default_rng(0).uniform(size=(80, 2)))
    weights = (model.graph_ if after else model.original_graph_).toarray()
    inverse = np.linalg.inv(np.diag(weights.sum(axis=0)) - weights + 1 / 80)
    expected = weights.sum() * (np.add.outer(inverse.diagonal(), inverse.diagonal()) - 2 * inverse)

    assert model.commute_times(after=after) == pytest.approx(expected)
    assert model.commute_times(5, after=after) == pytest.approx(expected[5])
    assert model.commute_times([5, -1], after=after) == pytest.approx(expected[[5, -1]])
    assert model.distance(3, 70, after=after) == pytest.approx(expected[3, 70])
    distances, indices = model.nearest_neighbors(4, after=after)
    assert distances == pytest.approx(np.sort(expected)[:, 1:5])
    assert distances == pytest.approx(np.take_along_axis(expected, indices, axis=1))


def test_distance_kinds_and_disconnected_vertices(triangles: Any) -> None:
    model = DirichletDensifier(method="none").fit(triangles)
    assert model.distance(0, 5, kind="resistance") == pytest.approx(7 / 3)
    assert model.distance(0, 1, kind={"rp": 1}) == pytest.approx(4 / 3)
    assert model.distance(0, 6) == np.inf
    distances, indices = model.nearest_neighbors(2)
    assert (distances[6].tolist(), indices[6].tolist()) == ([np.inf] * 2, [-1] * 2)


def test_invalid_query_raises_a_built_in_exception(triangles: Any) -> None:
    model: Any = DirichletDensifier().fit(triangles)
    pytest.raises(IndexError, model.distance, 0, 7)
    pytest.raises(TypeError, model.distance, None, 1)
    pytest.raises(TypeError, model.commute_times, [True, False])
    pytest.raises(ValueError, model.distance, 0, 1, kind="far").match("resistance")
    pytest.raises(ValueError, model.nearest_neighbors, -1)


def test_estimate_issues_a_warning() -> None:
    path = sparse.eye(10_001, k=1)
    model = DirichletDensifier(1, method="none").fit(path + path.T)
    with pytest.warns(EstimateWarning, match="%"):
        assert set(model.nearest_neighbors(2)[1][7]) == {6, 8}
    pytest.raises(ValueError, model.nearest_neighbors, 2, exact=True).match("maximum of 10,000")

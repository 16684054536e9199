"""Label propagation from a few known labels, and prediction for new rows."""

from typing import Any

import numpy as np
import pandas as pd
import pytest
from dirichlet_densifier import DirichletDensifier
from sklearn.metrics import adjusted_rand_score


def test_one_label_of_each_moon_is_enough(moons: Any) -> None:
    X, y = moons
    known = np.full(len(y), -1)
    labelled_rows = np.unique(y, return_index=True)[1]
    known[labelled_rows] = y[labelled_rows] + 5
    predicted, confidence = DirichletDensifier().fit(X).spread_labels(known)
    assert np.array_equal(predicted, y + 5) and predicted.dtype.kind == "i"
    assert (confidence[labelled_rows] == 1).all() and (confidence >= 0).all()


def test_labels_may_be_strings_and_an_isolated_vertex_gets_none(triangles: Any) -> None:
    model = DirichletDensifier().fit(triangles)
    labels = ["a", None, np.nan, "", None, "b", None]
    for y in [labels, pd.Series(labels), pd.Series(labels, dtype="string"), pd.Categorical(labels)]:
        assert model.spread_labels(y)[0].tolist() == [*"aaabbb", None]
    assert model.spread_labels([3, -1, None, np.nan, -1, 0, -1])[0].tolist() == [3, 3, 3, 0, 0, 0, -1]
    pytest.raises(ValueError, model.spread_labels, [0, 1]).match("each of the 7 rows")
    pytest.raises(ValueError, model.spread_labels, [-1] * 7)


@pytest.mark.parametrize("parameters", [{}, {"scale": "standard", "components": 2}])
def test_new_rows_join_their_moon(moons: Any, parameters: dict[str, Any]) -> None:
    X = moons[0] + 100
    y = moons[1]
    model = DirichletDensifier(2, **parameters).fit(X[:250])
    assert np.array_equal(model.predict(X[:250]), model.labels_)
    assert adjusted_rand_score(y, model.predict(X)) == 1
    # These rows span more than one batch.
    assert np.array_equal(model.predict(np.tile(X, (8, 1))), np.tile(model.predict(X), 8))


def test_new_rows_of_a_data_frame_are_encoded_as_the_fitted_ones(mixed_frame: pd.DataFrame) -> None:
    model = DirichletDensifier(2).fit(mixed_frame[:100])
    assert np.array_equal(model.predict(mixed_frame[:100]), model.labels_)
    assert adjusted_rand_score(np.arange(120) % 2, model.predict(mixed_frame)) == 1
    for row in [100, 101]:
        single_row = mixed_frame[row : row + 1].assign(colour="mauve", age=np.nan)
        assert model.predict(single_row).tolist() == [model.labels_[row % 2]]
    pytest.raises(ValueError, model.predict, mixed_frame.drop(columns="pet")).match("pet")


def test_predict_is_rejected_after_fitting_a_graph(triangles: Any) -> None:
    pytest.raises(ValueError, DirichletDensifier().fit(triangles).predict, triangles).match("graph")

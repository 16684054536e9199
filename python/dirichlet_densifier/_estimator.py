"""The scikit-learn estimator."""

import json
import operator
import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core, _data
from ._experiment import serialise_experiment
from ._fit import DistanceQuery, Fit

Kind = Literal["resistance", "commute", "amplified"] | dict[str, float]
Labels = ArrayLike | Sequence[object]
T = TypeVar("T")


class EstimateWarning(UserWarning):
    """The graph was too large for exact distances. The message gives the estimate's error."""


class DirichletDensifier(ClusterMixin, BaseEstimator):
    """Densifies a neighbour graph or a given graph, so that its commute times are informative, and clusters it.

    A parameter that is None takes the recipe's value. The parameters are the flags of the `densify` command, and the
    same data and parameters give its fingerprint.

    Parameters
    ----------
    n_clusters : int or None
        The number of clusters. None selects it automatically.
    recipe : {"adaptive", "paper"}
        The set of parameter values to start from.
    k : int
        The number of neighbours of each point.
    scale, metric, components, whiten, ties, search, kernel
        The settings that build a graph from points.
    method : {"dirichlet", "none", "sdp", "eldan", "anchor"}
        The densifier.
    walks, walk_length, edges_per_vertex, selection, oracle, seeds, line_graph, edginess, unit_seeds, filter, balance
        The settings of the Dirichlet densifier.
    cut_bound, log_det, edge_budget, anchors, anchor_neighbours
        The settings of the other densifiers.
    readout : str
        How clusters are read from the densified graph.
    n_jobs : int or None
        The number of threads, which never changes a result. None uses every core.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Each row's cluster, numbered from 0 by descending size.
    n_clusters_, alternatives_, is_clear_
        The number of clusters, other stable cluster counts, and whether the data has clear clusters at all.
    firmness_ : ndarray of shape (n_samples,)
        The fraction of each row's densified weight that stays in its cluster.
    outlier_scores_, is_outlier_ : ndarray of shape (n_samples,)
        A score of about 1 for a typical row and more for an outlier, and whether the row is an outlier.
    original_graph_, graph_ : scipy.sparse.csr_array
        The symmetric weights before and after densifying.
    parameters_, notes_, fingerprint_
        The resolved parameters, the decisions that were taken automatically, and a hash of the result.

    Examples
    --------
    >>> DirichletDensifier(n_clusters=2, k=2).fit_predict([[0], [1], [2], [10], [11], [12]])
    array([0, 0, 0, 1, 1, 1])
    """

    labels_: NDArray[np.int64]
    n_clusters_: int
    alternatives_: list[int]
    is_clear_: bool
    firmness_: NDArray[np.float64]
    outlier_scores_: NDArray[np.float64]
    is_outlier_: NDArray[np.bool_]
    parameters_: dict[str, Any]
    notes_: list[str]
    fingerprint_: str

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        recipe: Literal["adaptive", "paper"] = "adaptive",
        k: int | None = None,
        scale: str | None = None,
        metric: str | None = None,
        components: int | None = None,
        whiten: bool | None = None,
        ties: str | None = None,
        search: str | None = None,
        kernel: str | None = None,
        method: str | None = None,
        walks: str | None = None,
        walk_length: int | None = None,
        edges_per_vertex: int | None = None,
        selection: str | None = None,
        oracle: float | None = None,
        seeds: float | None = None,
        line_graph: str | None = None,
        edginess: str | None = None,
        unit_seeds: bool | None = None,
        filter: float | None = None,
        balance: bool | None = None,
        cut_bound: float | None = None,
        log_det: float | None = None,
        edge_budget: float | None = None,
        anchors: int | None = None,
        anchor_neighbours: int | None = None,
        readout: str | None = None,
        n_jobs: int | None = None,
    ) -> None:
        # scikit-learn finds the parameters in the signature, and requires each to be stored unmodified under its name.
        self.__dict__.update({name: value for name, value in locals().items() if name != "self"})

    def fit(self, X: Any, y: object = None) -> Self:
        """Densifies and clusters an array, a data frame, or a graph's sparse adjacency matrix. `y` is ignored."""
        parameters = self._resolve_parameters()
        thread_count = 0 if self.n_jobs is None else effective_n_jobs(self.n_jobs)
        # Validating X records its columns, so an earlier fit must be removed first, in case this one fails.
        for name in [name for name in vars(self) if name.endswith("_") or name == "_fit"]:
            delattr(self, name)
        data, notes = self._convert_input(X)
        self._fit = Fit(data, parameters, thread_count)
        self.__dict__.update(self._fit.attributes)
        self.notes_ = notes + self.notes_
        self.parameters_ = {_to_python_name(name): value for name, value in json.loads(parameters).items()}
        return self

    def fit_predict(self, X: Any, y: object = None) -> NDArray[np.int64]:
        """Fits the estimator, and returns `labels_`."""
        return self.fit(X).labels_

    def predict(self, X: Any) -> NDArray[np.int64]:
        """Assigns each new row to the cluster with the most weight among its nearest fitted rows, without refitting."""
        fit = self._get_fit()
        if isinstance(fit.structured_data, _data.Edges):
            raise ValueError("predict needs an estimator fitted on points, but this one was fitted on a graph.")  # noqa: TRY004
        if fit.structured_data is None:
            return fit.get_run().predict_labels(self._validate_points(X, reset=False))
        validate_data(self, X, reset=False, skip_check_array=True)
        return fit.get_run().predict_labels(_data.convert_new_rows(X, fit.structured_data))

    @property
    def original_graph_(self) -> sparse.csr_array:
        """The adjacency matrix before densifying: that of the neighbour graph, or of the input graph."""
        return self._get_fit().get_matrix(is_densified=False)

    @property
    def graph_(self) -> sparse.csr_array:
        """The adjacency matrix of the densified graph."""
        return self._get_fit().get_matrix(is_densified=True)

    def distance(self, a: int, b: int, *, kind: Kind = "commute", after: bool = True) -> float:
        """Returns the exact distance between fitted rows `a` and `b`, on the original graph if `after` is false.

        `kind` is "commute", "resistance", "amplified", {"rp": p} or {"r12": alpha}. Across components it is infinite.
        """
        query = DistanceQuery(_to_json(kind), is_densified=after, is_exact=False)
        run = self._get_fit().get_run()
        return _warn_if_estimated(run.compute_distance(query, self._resolve_row(a), self._resolve_row(b)))

    def commute_times(
        self, rows: ArrayLike | None = None, *, kind: Kind = "commute", after: bool = True, exact: bool = False
    ) -> NDArray[np.float64]:
        """Returns the distances from one row, or each of `rows`, to every fitted row. None gives the n × n table.

        On a large graph they are estimated, with an `EstimateWarning`, unless `exact` is set.
        """
        fit = self._get_fit()
        sources = None if rows is None else [self._resolve_row(row) for row in np.ravel(rows).tolist()]
        query = DistanceQuery(_to_json(kind), is_densified=after, is_exact=exact)
        table = _warn_if_estimated(fit.get_run().compute_distance_table(query, sources))
        source_shape = (fit.row_count,) if rows is None else np.shape(rows)
        return table.reshape((*source_shape, fit.row_count))

    def nearest_neighbors(
        self, n_neighbors: int = 10, *, kind: Kind = "commute", after: bool = True, exact: bool = False
    ) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Returns the distances and indices of each fitted row's nearest neighbours, as `kneighbors` does.

        A row whose component has too few other rows is padded with inf and -1.
        """
        run = self._get_fit().get_run()
        if operator.index(n_neighbors) < 1:
            raise ValueError(f"n_neighbors must be at least 1, not {n_neighbors}.")
        query = DistanceQuery(_to_json(kind), is_densified=after, is_exact=exact)
        distances, indices = _warn_if_estimated(run.find_nearest(query, n_neighbors))
        return distances.reshape(-1, n_neighbors), indices.reshape(-1, n_neighbors)

    def spread_labels(self, y: Labels, *, after: bool = True) -> tuple[NDArray[Any], NDArray[np.float64]]:
        """Propagates the known labels in `y`, and returns a label and a confidence from 0 to 1 for every fitted row.

        A label of -1, None, NaN or "" is unknown. An unreachable row gets -1 if the labels are numbers, and else None.
        """
        fit = self._get_fit()
        labels, is_known = _data.convert_labels(y, fit.row_count)
        classes, class_indices = np.unique(labels[is_known], return_inverse=True)
        known_classes = np.full(fit.row_count, -1, dtype=np.int64)
        known_classes[is_known] = class_indices
        predicted, confidence = fit.get_run().spread_labels(known_classes, after)
        return _data.append_unknown_class(classes)[predicted], confidence

    def save_experiment(self, path: str | os.PathLike[str], *, labels: Labels | None = None) -> None:
        """Writes an experiment file for the page and `densify replay`. It embeds the data, and `labels` to colour by."""
        Path(path).write_bytes(self._serialise_experiment(labels, as_link=False).encode())

    def link(self, page: str, *, labels: Labels | None = None) -> str:
        """Returns a link that opens the experiment at the URL `page`. It embeds the data, which must be small."""
        return f"{page.partition('#')[0]}#{self._serialise_experiment(labels, as_link=True)}"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fit")

    def _get_fit(self) -> Fit:
        check_is_fitted(self)
        return self._fit

    def _resolve_parameters(self) -> str:
        """Returns every parameter of the core as JSON, with the recipe's value for each that is None."""
        arguments = {name: getattr(self, name) for name in DirichletDensifier._get_param_names()}
        recipe = str(arguments.pop("recipe"))
        del arguments["n_jobs"]
        overrides = [
            (name, _to_json_name(name), _to_json(value)) for name, value in arguments.items() if value is not None
        ]
        return _core.resolve_parameters(recipe, overrides)

    def _convert_input(self, X: Any) -> tuple[_data.Data, list[str]]:
        """Validates `X`, and returns it as the core's input, with notes on the conversion."""
        if _data.has_categories(X):
            return _data.convert_data_frame(validate_data(self, X, skip_check_array=True))
        if sparse.issparse(X):
            matrix = validate_data(self, X, accept_sparse="csr", dtype=np.float64, ensure_min_samples=2)
            return _data.convert_sparse_matrix(matrix)
        return self._validate_points(X, ensure_min_samples=2), []

    def _validate_points(self, X: Any, **checks: Any) -> NDArray[np.floating[Any]]:
        """Returns `X` as an aligned float array. The core reads either precision and any layout without a copy."""
        return np.require(validate_data(self, X, dtype=[np.float64, np.float32], **checks), requirements="A")

    def _resolve_row(self, row: int) -> int:
        """Validates the index `row`, and makes it non-negative."""
        row_count = self._get_fit().row_count
        if isinstance(row, bool):
            raise TypeError("A row index must be an integer, not a bool. Convert a mask with numpy.flatnonzero.")
        if not -row_count <= operator.index(row) < row_count:
            raise IndexError(f"The row index {row} is out of range for {row_count} rows.")
        return int(row) % row_count

    def _serialise_experiment(self, labels: Labels | None, as_link: bool) -> str:
        column_names = list(self.feature_names_in_) if hasattr(self, "feature_names_in_") else None
        return serialise_experiment(self._get_fit(), column_names, labels, as_link=as_link)


def _to_json_name(python_name: str) -> str:
    """Converts `line_graph` to `lineGraph`, and `n_clusters` to `clusters`."""
    return re.sub("_(.)", lambda match: match[1].upper(), python_name.removeprefix("n_"))


def _to_python_name(json_name: str) -> str:
    return "n_clusters" if json_name == "clusters" else re.sub("[A-Z]", lambda match: f"_{match[0].lower()}", json_name)


def _to_json(value: object) -> str:
    """Encodes `value` as JSON. NumPy scalars are accepted, since a grid search passes them."""
    return json.dumps(value, default=lambda other: other.item() if isinstance(other, np.generic) else repr(other))


def _warn_if_estimated(result: tuple[T, str | None]) -> T:
    """Issues the warning in `result`, if it has one, and returns its value."""
    value, warning = result
    if warning is not None:
        warnings.warn(warning, EstimateWarning, stacklevel=3)
    return value

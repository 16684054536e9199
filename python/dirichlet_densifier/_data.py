"""Converts sparse matrices, data frames and labels to the types that the core accepts.

`Edges` and `Column` are pickled with an estimator, so their class and field names are a stored format.
"""

import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.validation import check_non_negative

# As in the file reader, a text column with more distinct values than this is taken as identifiers or free text.
MAX_LEVEL_COUNT = 50


@dataclass(frozen=True)
class Edges:
    """A graph: its vertex count, and the two endpoints and the weight of each undirected edge."""

    vertices: int
    ends: NDArray[np.uint32]
    weights: NDArray[np.float64]


@dataclass(frozen=True)
class Column:
    """A data frame's column. `values` are indices into the categories in `answers`, or numbers if that is None.

    NaN is a missing value.
    """

    name: str
    values: NDArray[np.float64]
    answers: list[Any] | None = None
    is_ordered: bool = False

    @property
    def levels(self) -> list[str] | None:
        """The categories as strings."""
        return None if self.answers is None else [str(category) for category in self.answers]


Data = NDArray[np.floating[Any]] | Edges | list[Column]


def convert_sparse_matrix(matrix: Any) -> tuple[Edges, list[str]]:
    """Returns the graph whose adjacency matrix is `matrix`, and notes on the conversion."""
    row_count, column_count = matrix.shape
    if row_count != column_count:
        raise ValueError(
            f"A sparse matrix is taken as a graph, so it must be square, not {row_count} × {column_count}. "
            "If its rows are points, pass X.toarray(), or reduce it with TruncatedSVD first."
        )
    check_non_negative(matrix, "DirichletDensifier, as a graph's weights")
    notes = []
    if (matrix != matrix.T).nnz:
        matrix = matrix + matrix.T
        notes.append("The matrix is not symmetric, so the weights of each pair's two directions were added.")
    upper = sparse.triu(matrix, k=1, format="coo")
    endpoints = np.column_stack([upper.row, upper.col]).astype(np.uint32)
    return Edges(row_count, endpoints, upper.data), notes


def is_data_frame(X: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(X, pandas.DataFrame)


def has_categories(X: Any) -> bool:
    """Returns whether `X` is a pandas data frame with a non-numeric column."""
    return is_data_frame(X) and any(dtype.kind not in "biufc" for dtype in X.infer_objects().dtypes)


def convert_data_frame(frame: Any) -> tuple[list[Column], list[str]]:
    """Returns the columns of a data frame that has categories, and notes on how the core will impute them."""
    columns = [_convert_column(str(name), series) for name, series in frame.infer_objects().items()]
    missing_count = _check_missing_values(columns)
    notes = [f"Missing cells, {missing_count} in all, were filled from the most similar rows."] if missing_count else []
    return columns, notes


def convert_new_rows(frame: Any, fitted_columns: list[Column]) -> list[Column]:
    """Encodes `frame` with the categories of `fitted_columns`. An unseen category becomes a missing value."""
    if not is_data_frame(frame):
        raise TypeError(
            "The estimator was fitted on a data frame with categories, so X must be a data frame too, "
            f"not {type(frame).__name__}."
        )
    columns = []
    for fitted, (_, series) in zip(fitted_columns, frame.items()):
        values = _to_floats(fitted.name, series) if fitted.answers is None else _to_codes(series, fitted.answers)
        columns.append(replace(fitted, values=values))
    _check_missing_values(columns)
    return columns


def _convert_column(name: str, series: Any) -> Column:
    if series.dtype.kind in "biuf":
        return Column(name, _to_floats(name, series))
    is_categorical = series.dtype.name == "category"
    if is_categorical and series.cat.ordered:
        categories = series.cat.categories.tolist()
        return Column(name, _to_codes(series, categories), categories, is_ordered=True)
    if series.dtype.kind not in "OUS":
        raise TypeError(
            f"Column {name!r} has the unsupported dtype {series.dtype}. "
            "Convert it to real numbers or categories, or drop it."
        )
    categories = sorted(series.dropna().unique(), key=_get_category_sort_key)
    if not is_categorical and (len(categories) > MAX_LEVEL_COUNT or 2 < len(categories) == len(series)):
        raise ValueError(
            f"Column {name!r} has {len(categories)} distinct strings in {len(series)} rows, so it looks like names. "
            'Drop it, or make it the index. To use it as a feature anyway, call astype("category").'
        )
    return Column(name, _to_codes(series, categories), categories)


def _get_category_sort_key(category: object) -> tuple[float, str]:
    """Sorts numbers by value and then strings by name, as the file reader does, so that the encodings are equal."""
    try:
        return float(str(category)), str(category)
    except ValueError:
        return np.inf, str(category)


def _to_floats(name: str, series: Any) -> NDArray[np.float64]:
    values: NDArray[np.float64] = series.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    if np.isinf(values).any():
        raise ValueError(f"Column {name!r} contains infinity.")
    return values


def _to_codes(series: Any, categories: list[Any]) -> NDArray[np.float64]:
    codes = sys.modules["pandas"].Index(categories, dtype=object).get_indexer(series.astype(object))
    return np.where(codes < 0, np.nan, codes)


def _check_missing_values(columns: list[Column]) -> int:
    """Returns the number of missing values. Raises ValueError if a row has only those, since it cannot be imputed."""
    missing_counts = np.sum([np.isnan(column.values) for column in columns], axis=0)
    empty_rows = np.flatnonzero(missing_counts == len(columns))
    if len(empty_rows):
        raise ValueError(f'Row {empty_rows[0]} has no known value. Drop such rows, as with dropna(how="all").')
    return int(missing_counts.sum())


def convert_labels(y: Any, row_count: int) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """Returns `y` as an array, and a mask of the known labels: those that are not -1, None, NaN or empty."""
    # NumPy would convert the -1 or NaN in a list of strings to a string.
    labels = np.asarray(y, dtype=object if isinstance(y, (list, tuple)) else None)
    if labels.shape != (row_count,):
        raise ValueError(
            f"There must be one label for each of the {row_count} rows, but the labels have shape {labels.shape}."
        )
    if labels.dtype.kind in "iuf":
        return labels, (labels != -1) & ~np.isnan(labels)
    pandas_na = getattr(sys.modules.get("pandas"), "NA", None)
    is_known = [not (label is pandas_na or label in (None, -1, "") or label != label) for label in labels.tolist()]  # noqa: PLR0124
    return labels, np.array(is_known)


def append_unknown_class(classes: NDArray[Any]) -> NDArray[Any]:
    """Appends the marker of an unknown label, so that index -1 selects it: -1 among numbers, and otherwise None."""
    values = classes.tolist()
    is_numeric = all(isinstance(value, (int, float, np.number)) for value in values)
    return np.array([*values, -1]) if is_numeric else np.array([*values, None], dtype=object)

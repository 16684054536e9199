"""The state that an estimator retains from its run, in a form that can be pickled."""

from dataclasses import dataclass
from typing import Any

from scipy.sparse import csr_array

from . import _core
from ._data import Column, Data, Edges


@dataclass(frozen=True)
class DistanceQuery:
    """The distance to compute, with `kind` as JSON, and the graph on which to compute it."""

    kind: str
    is_densified: bool
    is_exact: bool


class Fit:
    """A run of the core. A pickle holds only the data and parameters, and the run is repeated on first use.

    Pickles load across versions, so the class and attribute names are a stored format.
    """

    def __init__(self, data: Data, parameters: str, thread_count: int) -> None:
        self._parameters = parameters
        self._threads = thread_count
        self._run: _core.PipelineRun | None = _core.PipelineRun(data, parameters, thread_count)
        # An array is not retained: the core has its own copy, which the caller cannot modify.
        self._data: Data | None = data if isinstance(data, (Edges, list)) else None
        self._matrices: dict[bool, csr_array] = {}
        self.attributes = self._run.get_attributes()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_run": None, "_data": self.get_data(), "_matrices": {}}

    @property
    def row_count(self) -> int:
        return len(self.attributes["labels_"])

    @property
    def structured_data(self) -> Edges | list[Column] | None:
        """The fitted data if it is a graph or a data frame with categories, and otherwise None."""
        return self._data if isinstance(self._data, (Edges, list)) else None

    def get_data(self) -> Data:
        """Returns the fitted data. An array is copied from the core."""
        data = self.get_run().copy_points() if self._data is None else self._data
        assert data is not None
        return data

    def get_run(self) -> _core.PipelineRun:
        """Returns the run. After unpickling, the first call repeats it and verifies its fingerprint."""
        if self._run is None:
            run = _core.PipelineRun(self.get_data(), self._parameters, self._threads)
            actual = run.get_attributes()["fingerprint_"]
            expected = self.attributes["fingerprint_"]
            if actual != expected:
                raise RuntimeError(
                    f"This estimator was fitted by another version: its fingerprint is {expected}, "
                    f"but this version gives {actual}. Fit it again."
                )
            self._run = run
            self._data = self.structured_data
        return self._run

    def get_matrix(self, is_densified: bool) -> csr_array:
        """Returns the cached adjacency matrix of the densified or the original graph."""
        if is_densified not in self._matrices:
            arrays = self.get_run().build_csr_arrays(is_densified)
            self._matrices[is_densified] = csr_array(arrays, shape=(self.row_count, self.row_count))
        return self._matrices[is_densified]

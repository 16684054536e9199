"""Graph densification, commute times and clustering, as a scikit-learn estimator."""

from ._core import VERSION as __version__
from ._estimator import DirichletDensifier, EstimateWarning

__all__ = ["DirichletDensifier", "EstimateWarning", "__version__"]

"""The tests run on an installed package. DENSIFY is the path of the command, to compare with."""

import json
import os
import subprocess
from typing import Any

import numpy as np
import pandas as pd
import pytest
from numpy.typing import NDArray
from scipy import sparse
from sklearn.datasets import make_moons


def run_command(*arguments: object) -> Any:
    """Runs the command with --json, and returns its parsed output."""
    command = [os.environ.get("DENSIFY", "densify"), *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


@pytest.fixture
def moons() -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    return make_moons(300, noise=0.05, random_state=0)


@pytest.fixture
def mixed_frame() -> pd.DataFrame:
    """Two groups that only the categorical columns separate."""
    random = np.random.default_rng(0)
    labels = np.arange(120) % 2
    categories = {
        "colour": [random.choice([["red", "blue"], ["green", "teal"]][label]) for label in labels],
        "pet": np.array(["dog", "cat"])[labels],
        "size": pd.Categorical(np.array(["S", "L"])[labels], ["S", "M", "L"], ordered=True),
        "ward": pd.Categorical(np.array([10, 2])[labels]),
    }
    return pd.DataFrame({"age": random.normal(40, 10, 120).round(2), **categories})


@pytest.fixture
def triangles() -> sparse.csr_array:
    """Two triangles that one edge joins, and an isolated vertex."""
    a, b = np.transpose([(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (3, 5)])
    upper = sparse.csr_array((np.ones(7), (a, b)), shape=(7, 7))
    return upper + upper.T

"""Generated data for the accuracy benchmark: the kinds that trip clustering methods, and noise."""

from collections.abc import Iterator

import common
import numpy as np
from common import LabelledPoints

random = np.random.default_rng(2027)


def stack_groups(parts: list[np.ndarray]) -> LabelledPoints:
    labels = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    order = random.permutation(len(labels))
    return LabelledPoints(np.vstack(parts)[order].astype(float), labels[order])


def draw_gaussians(sizes: list[int], centres: np.ndarray, deviations: list[float] | None = None) -> list[np.ndarray]:
    widths = deviations or [1.0] * len(sizes)
    return [
        random.normal(centre, width, (size, len(centre)))
        for size, centre, width in zip(sizes, centres, widths, strict=True)
    ]


def draw_centres(count: int, gap: float) -> np.ndarray:
    """Random centres in a square, at least `gap` apart."""
    centres: list[np.ndarray] = []
    while len(centres) < count:
        centre = random.uniform(0, 1.4 * gap * count**0.5, 2)
        if all(np.linalg.norm(centre - other) > gap for other in centres):
            centres.append(centre)
    return np.array(centres)


def draw_on_sphere(count: int, dims: int, radius: float) -> np.ndarray:
    directions = random.normal(size=(count, dims))
    return radius * directions / np.linalg.norm(directions, axis=1, keepdims=True)


def add_background(data: LabelledPoints, fraction: float) -> LabelledPoints:
    count = int(fraction * len(data.points))
    background = random.uniform(data.points.min(0), data.points.max(0), (count, data.points.shape[1]))
    return LabelledPoints(np.vstack([data.points, background]), np.concatenate([data.labels, np.full(count, -1)]))


def generate_clustered_sets() -> Iterator[tuple[str, LabelledPoints]]:
    rings = [draw_on_sphere(500, 2, radius) + random.normal(0, 0.12, (500, 2)) for radius in (1.0, 2.2, 3.4)]
    patterns = np.where(random.random((6, 30)) < 0.5, 0.2, 0.8)
    yield "unequal sizes", stack_groups(draw_gaussians([2000, 400, 100, 25], draw_centres(4, 7)))
    yield "unequal densities", stack_groups(draw_gaussians([400] * 4, draw_centres(4, 9), [0.2, 0.6, 1.2, 2.4]))
    yield "40 clusters", stack_groups(draw_gaussians([70] * 40, draw_centres(40, 4.5)))
    yield "overlapping, 30-D", stack_groups(draw_gaussians([300] * 5, draw_on_sphere(5, 30, 3)))
    yield "unequal, 30-D", stack_groups(draw_gaussians([800, 300, 100], draw_on_sphere(3, 30, 3), [1.2, 1.0, 0.7]))
    yield "binary columns", stack_groups([random.random((200, 30)) < pattern for pattern in patterns])
    yield (
        "tied columns",
        stack_groups(
            [np.clip(part.round(), -2, 2) for part in draw_gaussians([300] * 4, draw_on_sphere(4, 5, 2), [0.6] * 4)]
        ),
    )
    yield "blobs in noise", add_background(stack_groups(draw_gaussians([250] * 6, draw_centres(6, 8))), 0.25)
    yield "rings in noise", add_background(stack_groups(rings), 0.1)
    yield "moons, d = −5.5", common.generate_moons(1000, -5.5, seed=2027)


def generate_noise_sets() -> Iterator[np.ndarray]:
    for count in (200, 1000, 4000):
        for dims in (1, 2, 3, 5, 10, 30, 100):
            yield random.random((count, dims))
            yield random.normal(size=(count, dims))
        for dims, level_count in ((2, 7), (5, 5), (12, 2)):
            yield random.integers(level_count, size=(count, dims)).astype(float)

"""Serialises a fit as an experiment, with its data embedded as a file that the page can read."""

import base64
import csv
import io
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ._data import Column, Edges, convert_labels
from ._fit import Fit


def serialise_experiment(fit: Fit, column_names: Sequence[str] | None, labels: Any, *, as_link: bool) -> str:
    """Returns the text of an experiment file, or with `as_link` a URL fragment."""
    label_options = {} if labels is None else {"labels": _encode_label_file(labels, fit.row_count)}

    def embed_file(file_name: str, content: bytes, options: dict[str, Any]) -> str | None:
        return fit.get_run().serialise_experiment(file_name, content, json.dumps(label_options | options), as_link)

    data = fit.get_data()
    if isinstance(data, Edges):
        text = embed_file("graph.net", _encode_pajek(data), {})
    else:
        text = None
        if column_names is not None or isinstance(data, list):
            with suppress(ValueError):
                columns = data if isinstance(data, list) else list(map(Column, column_names or [], data.T))
                text = embed_file("table.csv", *_encode_table(columns))
        # A CSV file may not round-trip: the reader takes a category such as "NA" as missing. An array always does.
        options = {"format": "table", "matrix": "none", "alreadyScaled": isinstance(data, list)}
        text = text or embed_file("points.npy", _encode_npy(fit), options)
    if text is None:
        raise RuntimeError("The data cannot be written so that it reads back exactly.")
    return text


def _encode_table(columns: list[Column]) -> tuple[bytes, dict[str, Any]]:
    """Returns a CSV file, and read options that turn off the reader's detection."""
    rows = zip(*map(_format_cells, columns))
    options = {
        "format": "table",
        "header": "yes",
        "decimal": "point",
        "separator": "comma",
        "matrix": "none",
        "skip": 0,
        "skipFooter": 0,
        "roles": [_describe_role(column) for column in columns],
    }
    return _encode_csv([column.name for column in columns], rows), options


def _format_cells(column: Column) -> list[object]:
    levels = column.levels

    def format_cell(value: float) -> object:
        if np.isnan(value):
            return ""
        return value if levels is None else levels[int(value)]

    return [format_cell(value) for value in column.values.tolist()]


def _describe_role(column: Column) -> dict[str, Any]:
    if column.is_ordered:
        return {"column": column.name, "role": "ordered", "order": column.levels}
    return {"column": column.name, "role": "feature" if column.levels is None else "category"}


def _encode_npy(fit: Fit) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, np.asarray(fit.get_run().copy_points()))
    return buffer.getvalue()


def _encode_pajek(graph: Edges) -> bytes:
    """Encodes `graph` in Pajek's format, which unlike an edge list preserves vertex order and isolated vertices."""
    vertex_lines = (f'{vertex + 1} "{vertex}"' for vertex in range(graph.vertices))
    edge_lines = (f"{a + 1} {b + 1} {weight!r}" for (a, b), weight in zip(graph.ends.tolist(), graph.weights.tolist()))
    return "\n".join([f"*Vertices {graph.vertices}", *vertex_lines, "*Edges", *edge_lines, ""]).encode()


def _encode_label_file(y: Any, row_count: int) -> dict[str, str]:
    labels, is_known = convert_labels(y, row_count)
    rows = ((row, labels[row] if is_known[row] else "") for row in range(row_count))
    return {"name": "labels.csv", "bytes": base64.b64encode(_encode_csv(["id", "label"], rows)).decode()}


def _encode_csv(header: list[str], rows: Iterable[Iterable[object]]) -> bytes:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return buffer.getvalue().encode()

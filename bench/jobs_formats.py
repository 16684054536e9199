"""A table and a graph, written in each format that has a reader."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator

import common
import numpy as np


def generate_files(count: int) -> Iterator[tuple[str, str, bytes]]:
    """Yields each format's name, its file extension and the file's bytes, for `count` rows or vertices."""
    points = np.random.default_rng(0).normal(size=(count, 10)).round(6)
    rows, names = [list(map(str, row)) for row in points.tolist()], [f"x{index}" for index in range(10)]
    body = "".join(",".join(row) + "\n" for row in rows)
    csv = ",".join(names) + "\n" + body
    array = io.BytesIO()
    np.save(array, points)
    yield "CSV", "csv", csv.encode()
    yield "CSV, gzipped", "csv.gz", gzip.compress(csv.encode(), 1)
    yield "CSV in UTF-16", "csv", csv.encode("utf-16")
    yield "CSV in Windows-1252", "csv", csv.replace("x0", "Größe").encode("cp1252")
    yield "CSV with gaps", "csv", re.sub(r",0\.1\d*", ",", csv).encode()
    yield "Workbook", "xlsx", build_workbook(rows)
    yield "NumPy", "npy", array.getvalue()

    edges = common.generate_planted_graph(count, community_size=100).edges.tolist()

    def format_graph(head: str, vertex: str, middle: str, edge: str, tail: str = "") -> str:
        vertices = "".join(vertex.format(index + 1) for index in range(count))
        return head + vertices + middle + "".join(edge.format(a + 1, b + 1) for a, b in edges) + tail

    node, edge = '<node id="{}"/>\n', '<edge source="{}" target="{}"/>\n'
    market = f"%%MatrixMarket matrix coordinate pattern symmetric\n{count} {count} {len(edges)}\n"
    sparse = ("1 " + " ".join(f"{index}:{cell}" for index, cell in enumerate(row, 1)) + "\n" for row in rows)
    for name, extension, text in [
        ("Aligned text", "txt", "".join("".join(cell.rjust(12) for cell in row) + "\n" for row in [names, *rows])),
        ("ARFF", "arff", "@relation r\n" + "".join(f"@attribute {name} real\n" for name in names) + "@data\n" + body),
        ("word2vec", "vec", f"{count} 10\n" + "".join(f"w{index} {' '.join(row)}\n" for index, row in enumerate(rows))),
        ("LIBSVM", "svm", "".join(sparse)),
        ("Edge list", "csv", format_graph("source,target\n", "", "", "v{},v{}\n")),
        ("GraphML", "graphml", format_graph("<graphml><graph>\n", node, "", edge, "</graph></graphml>")),
        (
            "GEXF",
            "gexf",
            format_graph("<gexf><graph><nodes>\n", node, "</nodes><edges>", edge, "</edges></graph></gexf>"),
        ),
        ("GML", "gml", format_graph("graph [\n", "node [ id {} ]\n", "", "edge [ source {} target {} ]\n", "]")),
        ("Pajek", "net", format_graph(f"*Vertices {count}\n", '{0} "v{0}"\n', "*Edges\n", "{} {}\n")),
        ("Matrix Market", "mtx", format_graph(market, "", "", "{1} {0}\n")),
    ]:
        yield name, extension, text.encode()


def build_workbook(rows: list[list[str]]) -> bytes:
    """Builds a minimal .xlsx file with one sheet of numbers."""
    cells = "".join("<row>" + "".join(f"<c><v>{cell}</v></c>" for cell in row) + "</row>" for row in rows)
    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="r" Type="' + schema + '/{}" Target="{}"/></Relationships>'
    parts = {
        "_rels/.rels": link.format("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link.format("worksheet", "worksheets/sheet1.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{schema}"><sheets><sheet name="s" r:id="r"/></sheets></workbook>',
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return file.getvalue()

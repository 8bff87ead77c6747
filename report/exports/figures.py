"""A report's figures as image files in one archive."""

import io
import zipfile
from collections.abc import Sequence

from logitlab.report.document import Document

FOLDERS = {1: "one-column", 2: "two-column"}


def to_figures(document: Document, formats: Sequence[str], columns: Sequence[int] = (1, 2)) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("captions.txt", "\n\n".join(chart.caption for chart in document.figures) + "\n")
        for chart in document.figures:
            for count in columns:
                for extension, image in chart.images(formats, count).items():
                    archive.writestr(f"{FOLDERS[count]}/{chart.name}.{extension}", image)
    return file.getvalue()

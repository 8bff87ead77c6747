"""Find in a sheet's XML what the workbook reader does not report."""

import html
import io
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from xml.etree import ElementTree

from logitlab.data.reader.workbook_size import ODS_REPEAT, ODS_TAG, ZIP_SIGNATURE, blocks_of

SHEET_ROWS = 1_048_576
HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="([0-9]+)"')
# A formula whose result is empty text has t="str", and that is a saved value.
UNSAVED_FORMULA = re.compile(
    rb'<c (?![^>]*t="str")[^>]*?\br="[A-Z]+([0-9]+)"[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
ODS_NAME = re.compile(rb'table:name="([^"]*)"')
ODS_HIDDEN = re.compile(rb'visibility="(?:collapse|filter)"')
ODS_SPAN = re.compile(rb'number-rows-spanned="([0-9]+)"')


@dataclass
class Scan:
    hidden: list[int] = field(default_factory=list)
    unsaved: set[int] = field(default_factory=set)  # rows with a formula that has no saved value
    has_placeholders: bool = False  # every formula is saved as 0, as programs that cannot calculate save them
    merged: list[tuple[int, int, int]] | None = None  # as in Grid; only for .ods, where the reader has none


def scan_sheet(content: bytes, name: str) -> Scan:
    if not content.startswith(ZIP_SIGNATURE):
        return Scan()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {member.filename.lower(): member for member in archive.infolist()}
        if "content.xml" in members:
            return _scan_ods(blocks_of(archive, members["content.xml"]), name)
        book, links = (
            ElementTree.fromstring(archive.read(members[path]))
            for path in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
        )
        sheet = next(sheet for sheet in book.iterfind("{*}sheets/*") if sheet.get("name") == name)
        link = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
        target = next(each.attrib["Target"] for each in links if each.get("Id") == link).lower()
        blocks = blocks_of(archive, members["xl/" + target.lstrip("/").removeprefix("xl/")])
        return _scan_xlsx(blocks, book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None)


def _scan_xlsx(blocks: Iterable[bytes], awaits_calculation: bool) -> Scan:
    scan, results, zeros = Scan(), 0, 0
    for block in blocks:
        if b'hidden="1' in block or b'hidden="t' in block:
            scan.hidden += map(int, HIDDEN_ROW.findall(block))
        if b"<f" in block:
            scan.unsaved.update(map(int, UNSAVED_FORMULA.findall(block)))
            results += block.count(b"</f><v>")
            zeros += block.count(b"</f><v>0</v>")
    scan.has_placeholders = awaits_calculation and results == zeros > 0
    return scan


def _scan_ods(blocks: Iterable[bytes], name: str) -> Scan:
    merged: list[tuple[int, int, int]] = []
    scan, is_chosen, row, column = Scan(merged=merged), False, 0, 0
    for block in blocks:
        for tag, attributes in ODS_TAG.findall(block):
            repeated = ODS_REPEAT.search(attributes)
            count = int(repeated[1]) if repeated else 1
            if tag == b"table":
                named = ODS_NAME.search(attributes)
                is_chosen, row = bool(named and html.unescape(named[1].decode()) == name), 0
            elif is_chosen and tag == b"table-row":
                if ODS_HIDDEN.search(attributes):
                    scan.hidden += range(row + 1, min(row + count, SHEET_ROWS) + 1)
                row, column = row + count, 0
            elif is_chosen:
                if span := ODS_SPAN.search(attributes):
                    merged.append((column, row, row + int(span[1]) - 1))
                if b"table:formula" in attributes and b"value" not in attributes:
                    scan.unsaved.add(row)
                column += count
    return scan

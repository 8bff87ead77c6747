"""A report as a Word file that an author goes on editing: named styles, real tables and highlighted blanks."""

import io
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from logitlab.report.blocks import Chart, Indented, Table, Text
from logitlab.report.document import Blank, Document, Heading, Paragraph, Piece
from logitlab.report.drawing import WIDTHS, printable, width_of

PAGE, TEXT_WIDTH = (210, 297), WIDTHS[2]  # millimetres
FONT, CODE_FONT = "Arial", "Courier New"
# name: (size, space before, space after), in points
STYLES = {
    "Normal": (10, 0, 7),
    "Title": (17, 0, 8),
    "Heading 1": (13, 16, 5),
    "Heading 2": (11, 12, 3),
    "Heading 3": (10, 8, 3),
    "Caption": (9, 8, 4),
    "Note": (8, 3, 8),
    "Warning": (9.5, 0, 6),
    "Code": (8, 0, 8),
    "Table Text": (8.5, 1.5, 1.5),
    "Table Number": (8.5, 1.5, 1.5),
}
LETTER, PADDING = 1.62, 4  # millimetres in a table
ROWS_KEPT_TOGETHER = 25


def word_file(document: Document) -> bytes:
    word = docx.Document()
    _set_up(word, printable(document.title))
    word.add_paragraph(printable(document.title), "Title")
    for piece in document.pieces:
        _add(word, piece)
    file = io.BytesIO()
    word.save(file)
    return file.getvalue()


def _set_up(word: Any, title: str) -> None:
    about = word.core_properties
    about.title, about.author, about.comments, about.last_modified_by = title[:255], "", "", ""
    about.created = about.modified = datetime.now(UTC)
    page = word.sections[0]
    page.page_width, page.page_height = map(Mm, PAGE)
    page.left_margin = page.right_margin = Mm((PAGE[0] - TEXT_WIDTH) / 2)
    page.top_margin = page.bottom_margin = Mm(20)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(_element("fldSimple", instr="PAGE"))
    for name, (size, before, after) in STYLES.items():
        style = word.styles[name] if name in word.styles else word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.element.get_or_add_rPr()._remove_rFonts()  # the template's theme fonts would outrank ours
        style.font.name, style.font.size = CODE_FONT if name == "Code" else FONT, Pt(size)
        style.font.color.rgb = RGBColor(0, 0, 0)
        style.paragraph_format.space_before, style.paragraph_format.space_after = Pt(before), Pt(after)
        style.paragraph_format.line_spacing = 1.15 if name == "Normal" else 1
    word.styles["Warning"].font.italic = True
    word.styles["Table Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT


def _add(word: Any, piece: Piece) -> None:
    match piece:
        case Heading(text, level):
            word.add_heading(printable(text), level)
        case Paragraph(sentences):
            paragraph = word.add_paragraph()
            for sentence in sentences:
                if isinstance(sentence, Blank):
                    paragraph.add_run(printable(sentence.shown)).font.highlight_color = WD_COLOR_INDEX.YELLOW
                    paragraph.add_run(" ")
                else:
                    paragraph.add_run(f"{printable(sentence)} ")
        case Text(text, tone):
            word.add_paragraph(printable(text), None if tone == "plain" else tone.capitalize())
        case Table():
            _add_table(word, piece)
        case Chart():
            columns, holder = piece.picture.usual_columns, word.add_paragraph()
            image = io.BytesIO(piece.images(["png"], columns)["png"])
            shape = holder.add_run().add_picture(image, Mm(WIDTHS[columns]))
            shape._inline.docPr.set("descr", printable(piece.alt))
            holder.paragraph_format.keep_with_next, holder.paragraph_format.space_after = True, 0
            word.add_paragraph(printable(piece.caption), "Caption").paragraph_format.space_after = Pt(12)


def _add_table(word: Any, table: Table) -> None:
    """As journals set them: a rule above, below and under the header, and no other."""
    if table.caption:
        word.add_paragraph(printable(table.caption), "Caption").paragraph_format.keep_with_next = True
    grid = word.add_table(0, len(table.header))
    grid.autofit = False
    for column, width in zip(grid.columns, _widths(table), strict=True):
        column.width = Mm(width)
    text_style, number_style = (word.styles[name].style_id for name in ("Table Text", "Table Number"))
    rows = [table.header, *table.rows]
    for index, texts in enumerate(rows):
        row, is_header, is_last = grid.add_row(), index == 0, index == len(table.rows)
        row._tr.get_or_add_trPr().extend([_element("cantSplit"), *[_element("tblHeader")] * is_header])
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=False)):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = number_style if place and not table.is_prose else text_style
            run = paragraph.add_run(printable(text))
            if isinstance(text, Indented):
                paragraph.paragraph_format.left_indent = Mm(3)
            if is_header or (not place and len(rows) <= ROWS_KEPT_TOGETHER):
                paragraph.paragraph_format.keep_with_next = True
            if is_header:
                run.bold = True
            if is_header or is_last:
                _rule(cell, ["top", "bottom"] if is_header else ["bottom"])
    word.add_paragraph(printable(table.note), "Note")


def _widths(table: Table) -> list[float]:
    """Each column gets room for its longest word, and the rest is shared by what more each could use."""
    least, most = [], []
    for title, *cells in zip(table.header, *table.rows, strict=False):
        longest_word = max((width_of(word) for text in (title, *cells) for word in text.split(" ")), default=1)
        least.append(PADDING + LETTER * min(longest_word + 1, 18))
        most.append(max(least[-1], PADDING + LETTER * min(max(map(width_of, cells), default=0), 70)))
    if sum(least) >= TEXT_WIDTH or sum(most) <= TEXT_WIDTH:
        sizes = least if sum(least) >= TEXT_WIDTH else most
        return [size * TEXT_WIDTH / sum(sizes) for size in sizes]
    if not table.is_prose and sum(most[1:]) < TEXT_WIDTH - 40:
        return [TEXT_WIDTH - sum(most[1:]), *most[1:]]  # a name can wrap, where a figure should not
    spare = (TEXT_WIDTH - sum(least)) / (sum(most) - sum(least))
    return [low + spare * (high - low) for low, high in zip(least, most, strict=True)]


def _rule(cell: Any, sides: list[str]) -> None:
    borders = _element("tcBorders")
    borders.extend(_element(side, val="single", sz="6", color="000000") for side in sides)
    cell._tc.get_or_add_tcPr().append(borders)


def _element(tag: str, **attributes: str) -> Any:
    """For what python-docx has no method for."""
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})

"""Tables whose rows do not fit their head, and rows that are no longer part of a table."""

import re
from collections.abc import Iterator

from copydesk.changes.defects.defect import Defect, quoted_line, without
from copydesk.markdown.parsed import Parsed
from copydesk.wording import counted

_LINE = re.compile(r"^[ \t>]*+(?P<row>[^\r\n]++)", re.MULTILINE)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_DELIMITER_ROW = re.compile(r"(?=[^|]*+\|)[|: \t]*+-[-|:+ \t]*+")
# A template tag, kramdown's attributes, a closing tag or a ::: may follow a table's last row directly.
_NOT_A_ROW = re.compile(r"[\0\s]*+\Z|\{:|</|:::")


def uneven_rows(page: Parsed) -> Iterator[Defect]:
    """GitHub's Markdown drops the cells past the head's count, and pads a row that has too few."""
    if not page.tables:
        return
    text = without(page, ("template",))
    for table in page.tables:
        columns = len(table.rows[0].children)
        for line in list(_LINE.finditer(text[table.start : table.end]))[2:]:
            cells = _cell_count(line["row"])
            if cells == columns or _NOT_A_ROW.match(line["row"]):
                continue
            row = quoted_line(page.source, table.start + line.start("row"))
            yield Defect(
                "long row" if cells > columns else "short row",
                f"The table row {row} has {counted(cells, 'cell')}, but its table has {columns}",
            )


def stray_rows(page: Parsed, *, had_tables: bool) -> Iterator[Defect]:
    """Paragraphs that were meant as a table, or as rows of one.

    Kramdown has tables without a head, so rows alone are a defect only on a page that had the other kind.
    """
    for block in page.blocks:
        if block.kind not in ("paragraph", "heading") or page.source.find("|", block.start, block.end) < 0:
            continue
        rows = [line["row"].rstrip() for line in _LINE.finditer(page.source[block.start : block.end])]
        has_a_delimiter = any(_DELIMITER_ROW.fullmatch(row) for row in rows)
        has_rows = any(row.startswith("|") and row.count("|") > 1 for row in rows)
        if has_a_delimiter or (has_rows and had_tables):
            first = quoted_line(page.source, block.start)
            yield Defect("stray rows", f"The table lost its shape, so {first} would show as plain text")


def _cell_count(row: str) -> int:
    cells = _CELL_BORDER.split(row.strip())
    if not cells[0]:
        del cells[0]
    if cells and not cells[-1]:
        del cells[-1]
    return len(cells)

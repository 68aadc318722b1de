"""A workbook's sheets, written row by row, in one style and ready to print."""

import math
from collections.abc import Sequence
from io import BytesIO
from typing import Any, NamedTuple

import pyvips
import xlsxwriter
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from edgecount.apps.reports.diagrams import Drawing
from edgecount.tables import printable
from edgecount_runtime.outputs.pages import COLOURS

_NAVY, _A4 = "#1f3a5f", 9
# More systems have a font of Arial's widths than of Calibri's, and columns follow the font.
_FONT = {"font_name": "Arial", "font_size": 10}
_LONGEST_TEXT = 1000
_ROW_HEIGHT, _PAGE_WIDTH = 19, 690  # pixels
_PAGE_SHAPE = 1.36  # its height over its width, inside the margins
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 16, "font_color": _NAVY},
    "heading": {"bold": True, "font_size": 12, "font_color": _NAVY},
    "note": {"font_color": "#586374", "font_size": 9},
    "head": {"bold": True, "font_color": "#ffffff", "bg_color": _NAVY, "valign": "vcenter"},
    "wrap": {"text_wrap": True, "valign": "top"},
    "bold": {"bold": True},
    "left": {"align": "left"},
    "right": {"align": "right"},
    "ruled": {"bottom": 1, "bottom_color": "#c9cfd8"},
    "total": {"bold": True, "top": 1, "bg_color": "#eef3fb"},
    "partial": {"bg_color": "#fbe9b7"},
    "unseen": {"bg_color": "#dde2e8", "font_color": "#586374"},
    "input": {"font_color": "#0000ff", "bg_color": "#fffde7", "border": 1},
}


class Cell(NamedTuple):
    """A formula has its value too, for readers that do not calculate. NaN is an empty cell."""

    value: str | float | None
    form: str = ""  # of a number or a time
    formula: str | None = None
    style: str = ""  # names of styles, with spaces between them


Content = Cell | str | float | None


class Book:
    def __init__(self, file: BytesIO) -> None:
        self.workbook = xlsxwriter.Workbook(
            file, {"in_memory": True, "default_format_properties": _FONT}
        )
        self._formats: dict[tuple[str, str], Any] = {}

    def format(self, form: str, style: str) -> Any:
        if (form, style) not in self._formats:
            settings = {key: v for name in style.split() for key, v in _STYLES[name].items()}
            settings |= {"num_format": form} if form else {}
            self._formats[form, style] = self.workbook.add_format(settings)
        return self._formats[form, style]


class Sheet:
    """Rows and columns count from 0.

    Attributes:
        row: The one that is written next.
    """

    def __init__(self, book: Book, name: str) -> None:
        self._book, self.name, self.row = book, name, 0
        self.worksheet = sheet = book.workbook.add_worksheet(name)
        sheet.hide_gridlines(2)
        sheet.set_default_row(0.75 * _ROW_HEIGHT)  # in points
        sheet.set_paper(_A4)
        sheet.fit_to_pages(1, 0)
        sheet.set_margins(0.5, 0.5, 0.6, 0.7)
        sheet.set_footer("&L&A&RPage &P of &N")
        self._breaks: list[int] = []
        self._widths: Sequence[float] = ()
        self._pixels, self._repeated = 0.0, 0

    def begin(self, title: str, note: str, widths: Sequence[float]) -> None:
        self._widths, self._pixels = widths, sum(7 * width + 5 for width in widths)
        for column, width in enumerate(widths):
            self.worksheet.set_column(column, column, width)
        self.worksheet.set_row(self.row, 24)
        self.add([title], "title")
        self.paragraph(note, "note")
        self.row += 1

    def add(self, cells: Sequence[Content], style: str = "") -> None:
        for column, cell in enumerate(cells):
            self._put(column, cell if isinstance(cell, Cell) else Cell(cell), style)
        self.row += 1

    def heading(self, text: str) -> None:
        self.row += 1
        self.worksheet.set_row(self.row, 18)
        self.add([text], "heading")

    def head(self, texts: Sequence[str], numbers: Sequence[str], repeated: bool = False) -> None:
        """A `repeated` one stays in sight, and is on every printed page."""
        cells = [Cell(text, style="right") for text in numbers]
        self.add([*texts, *cells], "head")
        if repeated:
            self.worksheet.freeze_panes(self.row, 0)
            self.worksheet.repeat_rows(0, self.row - 1)
            self._repeated = self.row

    def paragraph(self, text: str, style: str = "", label: str | None = None) -> None:
        """Text across all columns, after a label if there is one."""
        first, last = int(label is not None), len(self._widths) - 1
        lines = math.ceil(len(text[:_LONGEST_TEXT]) / sum(self._widths[first:])) or 1
        self.worksheet.merge_range(self.row, first, self.row, last, "")
        self.worksheet.set_row(self.row, lines * (12.5 if style == "note" else 15))
        self.add([Cell(label, style="bold"), text] if label else [text], f"wrap {style}")

    def keep_together(self, rows: int) -> None:
        """Begin a new page, unless so many rows fit on this one."""
        # A sheet is shrunk to the paper's width, so a wider one has more rows on a page.
        page = max(self._pixels, _PAGE_WIDTH) * _PAGE_SHAPE / _ROW_HEIGHT - self._repeated
        top = self._breaks[-1] if self._breaks else 0
        if self.row - top + rows > page and self.row - top > page / 4:
            self._breaks.append(self.row)
            self.worksheet.set_h_pagebreaks(self._breaks)

    def sum_of(self, rows: Sequence[int], column: int) -> str:
        return f"SUM({','.join(xl_rowcol_to_cell(row, column) for row in rows)})"

    def here(self, column: int, last: int | None = None) -> str:
        """A cell of the next row, or several."""
        cell = xl_rowcol_to_cell(self.row, column)
        return cell if last is None else f"{cell}:{xl_rowcol_to_cell(self.row, last)}"

    def cells(self, first: int, last: int, column: int, last_column: int | None = None) -> str:
        """A range, as any sheet may name it."""
        return f"'{self.name}'!{xl_range_abs(first, column, last, last_column or column)}"

    def pictures(self, drawings: Sequence[Drawing], height: int) -> None:
        """Side by side across the columns, and at most `height` pixels high."""
        room = self._pixels - 12 * len(drawings)
        ratios = [drawing.box[2] / drawing.box[3] for drawing in drawings]
        height, left = min(height, int(room / sum(ratios))), 0
        for drawing, ratio in zip(drawings, ratios, strict=True):
            scale = 2 * height / drawing.box[3]  # twice the screen's pixels, for print
            image = pyvips.Image.svgload_buffer(str(drawing).encode(), scale=scale)
            png = image.flatten(background=255).copy(xres=192 / 25.4, yres=192 / 25.4)
            options = {"image_data": BytesIO(png.pngsave_buffer()), "description": drawing.title}
            self.worksheet.insert_image(self.row, 0, "drawing.png", options | {"x_offset": left})
            left += round(height * ratio) + 12
        self.row += math.ceil(height / _ROW_HEIGHT)

    def chart(
        self, across: str, up: str, labels: str, series: dict[str, str], stacked: bool
    ) -> None:
        """Columns. `series` has each one's values, by the cell that holds its name."""
        kind = {"type": "column"} | ({"subtype": "stacked"} if stacked else {})
        chart = self._book.workbook.add_chart(kind)
        for number, (name, values) in enumerate(series.items()):
            fill = {"fill": {"color": COLOURS[number]}} if number < len(COLOURS) else {}
            about = {"name": f"={name}", "categories": f"={labels}", "values": f"={values}"}
            chart.add_series(about | fill | {"gap": 25})
        lines = {"visible": True, "line": {"color": "#e6eaef"}}
        chart.set_x_axis({"name": across, "text_axis": True, "num_format": "[hh]:mm"})
        chart.set_y_axis({"name": up, "major_gridlines": lines, "num_format": "0"})
        chart.set_title({"none": True})
        chart.set_legend({"position": "bottom"})
        chart.set_size({"width": self._pixels - 8, "height": 290})
        self.worksheet.insert_chart(self.row + 1, 0, chart)
        self.row += 16

    def _put(self, column: int, cell: Cell, style: str) -> None:
        value, place = cell.value, (self.row, column)
        format_ = self._book.format(cell.form, f"{style} {cell.style}")
        if isinstance(value, str):  # `write` would take a name for a formula or a link
            self.worksheet.write_string(*place, printable(value[:_LONGEST_TEXT]), format_)
        elif value is None or math.isnan(value):
            self.worksheet.write_blank(*place, None, format_)
        elif cell.formula:
            self.worksheet.write_formula(*place, cell.formula, format_, value)
        else:
            self.worksheet.write_number(*place, value, format_)

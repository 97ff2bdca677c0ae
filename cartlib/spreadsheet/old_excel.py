"""An xls file as the workbook that openpyxl would give, so that one reader serves both."""

import io
from typing import Any

import xlrd
from openpyxl import Workbook
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.worksheet.cell_range import CellRange


def as_workbook(content: bytes) -> Workbook:
    old_book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    book = Workbook()
    book.remove(book.active)
    for old in old_book.sheets():
        sheet = book.create_sheet(old.name)
        sheet.sheet_state = "hidden" if old.visibility else "visible"
        for n, row in enumerate(old.get_rows(), 1):
            for i, cell in enumerate(row, 1):  # `.value` would refuse a control character.
                sheet.cell(n, i)._value = value_of(cell, old_book.datemode)
        for n, row in old.rowinfo_map.items():
            sheet.row_dimensions[n + 1].hidden = row.hidden
        for i, column in old.colinfo_map.items():
            sheet.column_dimensions.group(get_column_letter(i + 1), hidden=column.hidden)
        for top, bottom, left, right in old.merged_cells:
            sheet.merged_cells.add(CellRange(None, left + 1, top + 1, right, bottom))
    return book


def value_of(cell: Any, counts_from_1904: int) -> Any:
    """xlrd gives dates, errors, TRUE and FALSE as numbers."""
    if cell.ctype == xlrd.XL_CELL_DATE:
        return from_excel(cell.value, MAC_EPOCH if counts_from_1904 else WINDOWS_EPOCH)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

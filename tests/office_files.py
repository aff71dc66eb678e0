"""Write small PDF, Word and Excel files."""

import docx
import openpyxl
from reportlab.pdfgen.canvas import Canvas


def write_pdf(path, pages, password=None):
    """Each page is a list of lines. One with none gets a picture of a box."""
    canvas = Canvas(str(path), encrypt=password)
    for lines in pages:
        canvas.rect(10, 10, 20, 20)
        for number, line in enumerate(lines):
            canvas.drawString(50, 800 - 14 * number, line)
        canvas.showPage()
    canvas.save()


def write_word(path, sections, table=()):
    """`sections` maps each heading to its paragraph."""
    document = docx.Document()
    for heading, paragraph in sections.items():
        document.add_heading(heading)
        document.add_paragraph(paragraph)
    if table:
        grid = document.add_table(len(table), len(table[0]))
        for row, texts in zip(grid.rows, table, strict=True):
            for cell, text in zip(row.cells, texts, strict=True):
                cell.text = text
    document.save(str(path))


def write_workbook(path, hidden=(), **sheets):
    book = openpyxl.Workbook()  # Its first sheet stays empty.
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)

"""What every chapter offers its reader, as stored in its notebook."""

import re

import pytest
from folders import NOTEBOOKS
from notebooks import CHAPTERS, NAMES, cells, solutions, stored_data

each_chapter = pytest.mark.parametrize("name", CHAPTERS)


def test_no_notebook_passes_three_megabytes():
    assert [name for name in NAMES if (NOTEBOOKS / name).stat().st_size > 3_000_000] == []


@each_chapter
def test_every_figure_has_alt_text(name):
    figures = [data.get("text/html", "") for data in stored_data(name) if "image/png" in data]
    assert figures
    assert all(re.search(r'<img [^>]*alt="[^"]{30,}"', html) for html in figures), (
        "use picture() or sliders()"
    )


@each_chapter
def test_no_warning_is_stored(name):
    """Among them would be the warning that a figure's text is too small for a phone."""
    outputs = [output for cell in cells(name, "code") for output in cell["outputs"]]
    assert [output["text"] for output in outputs if output.get("name") == "stderr"] == []


@pytest.mark.parametrize("name", CHAPTERS[1:])  # The tour has none.
def test_an_exercise_is_unsolved_on_the_page_and_its_solution_is_checked(name):
    assert any("assert exercise.check(" in code for code in solutions(name))
    assert any(data["text/plain"].startswith("Not written yet") for data in stored_data(name))

"""The HTML report in a browser, the plots, and the notebook."""

import math
import shutil
from xml.etree import ElementTree

import pytest
from support import ROOT

from radproof.check import load, select
from radproof.printing.layout import Layout
from radproof.printing.tex import words
from radproof.reports.html import mathml
from radproof.reports.html.graph import layers
from radproof.reports.plots import Line, line_plot

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = '<script>document.title = "ran"</script> & <img src=x> é'


@pytest.mark.needs("playwright", program="chromium")
def test_the_report_in_a_browser(cli, tmp_path):
    from playwright.sync_api import sync_playwright

    source, report = tmp_path / "handout.py", tmp_path / "report.html"
    more = f"awkward = Lemma(title={AWKWARD!r}, claim=Symbol('<b>') <= 1)\n"
    source.write_text((ROOT / "examples" / "handout.py").read_text() + more, encoding="utf-8")
    assert cli("report", source, "-o", report, "--jobs", 1).exit_code == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True).new_page()
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(report.as_uri())
        assert (requests, complaints, page.title()) == ([report.as_uri()], [], "Estimating a mean")
        assert AWKWARD in page.inner_text("#s-awkward") and not page.locator("script, img").count()

        top, bottom = (part.bounding_box() for part in page.locator("#s-confidence mfrac > *").all()[:2])
        assert top["y"] + top["height"] <= bottom["y"]
        assert page.locator("#s-chosen_on_the_sample table").count() >= 2
        assert page.locator("#s-confidence .bracket").is_visible()
        assert page.locator("#s-confidence figure polyline").count() >= 2

        page.click(".graph a[href='#s-confidence']")
        assert page.locator("article:target").get_attribute("id") == "s-confidence"
        assert all(page.locator(link.get_attribute("href")).count() for link in page.locator("a").all())
        page.uncheck("#show-proved")
        assert not page.is_visible("#s-confidence") and page.is_visible("#s-hoeffding")

        page.set_viewport_size({"width": 400, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 400
        browser.close()


def test_every_formula_of_the_library_is_set_as_mathematics():
    for sequent in (statement.sequent for statement in select(load())):
        assert not mathml.math(Layout(sequent, plain=False).box(sequent.claim)).startswith("<math><mtext>")


def test_words_in_a_formula_stay_text():
    text = "<b>&汉{%"
    assert "".join(ElementTree.fromstring(mathml.math(words(text))).itertext()) == text


def test_each_result_stands_to_the_right_of_those_it_uses():
    uses = {"b": ["a"], "c": ["b", "late"], "d": ["a", "c"]}
    column = {node: k for k, nodes in enumerate(layers(uses)) for node in nodes}
    assert column == {"a": 0, "b": 1, "late": 1, "c": 2, "d": 3}


def points(svg):
    line = ElementTree.fromstring(svg).find(f"{SVG}polyline")
    return [tuple(map(float, pair.split(","))) for pair in line.get("points").split()]


def test_a_power_law_is_straight_on_logarithmic_axes():
    line = Line("a < b & c", [1, 10, 100, 1000, 1e4], [1, 0.1, 0.01, 0, math.nan])
    (x0, y0), (x1, y1), (x2, y2) = points(line_plot([line], log_x=True, log_y=True))
    assert x1 - x0 == pytest.approx(x2 - x1, abs=0.2) and y1 - y0 == pytest.approx(y2 - y1, abs=0.2)
    assert x1 > x0 and y1 > y0


@pytest.mark.parametrize("ys", [[0, 0], [5, 5], [-1e300, 1e300], [1e-40, 2e-40]])
def test_any_values_stay_inside_the_plot(ys):
    assert [0 < x < 640 and 0 < y < 400 for x, y in points(line_plot([Line("", [1, 2], ys)]))] == [True, True]


@pytest.mark.needs("nbclient", "ipykernel")
def test_the_tutorial_notebook_runs_and_renders():
    import nbclient
    import nbformat

    notebook = nbformat.read(ROOT / "examples" / "tutorial.ipynb", as_version=4)
    nbclient.execute(notebook, timeout=300)
    shown = [
        output["data"] for cell in notebook.cells for output in cell.get("outputs", ()) if "data" in output
    ]
    term, statement, verdict, constant, status, counterexample = shown
    assert r"\sup_{h\in\mathcal{H}}" in term["text/latex"]
    assert "<math" in statement["text/html"] and "with probability at least" in statement["text/plain"]
    assert "badge proved" in verdict["text/html"]
    assert (constant["text/plain"], status["text/plain"]) == ("3", "'refuted'")
    assert "<table>" in counterexample["text/html"]

"""The built site in Chromium, served from this machine, at desktop and phone width."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browser import drive_by_keyboard, drive_by_touch, needs_chromium, new_page
from folders import ROOT
from notebooks import CHAPTERS, NAMES, slider_count
from playwright.sync_api import expect

SITE = ROOT / "_docs"
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not SITE.exists(), reason="build the site first, with nbdev-docs"),
    needs_chromium,
]

WITH_SLIDERS = [name for name in NAMES if slider_count(name)]
LAYOUT_FAULTS = r"""() => {
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
  const faults = [], main = document.querySelector("main");
  if (document.documentElement.scrollWidth > innerWidth) faults.push("wider than the screen");
  if (main.scrollWidth > main.clientWidth + 1) faults.push("content spills out of its column");
  for (const image of document.images) if (!image.naturalWidth) faults.push(`no image: ${image.src}`);
  for (const image of main.querySelectorAll("img")) if (!image.alt) faults.push("no alt text");
  const symbols = [...main.querySelectorAll("mi, mn, mo")].filter((x) => /[^\s\u2061]/.test(x.textContent));
  symbols.slice(1).forEach((next, i) => {
    const isArgument = /^[\p{L}\d]/u.test(next.textContent) && symbols[i].parentNode.tagName != "msub";
    if (next.closest("math") != symbols[i].closest("math")) return;
    const gap = next.getBoundingClientRect().left - symbols[i].getBoundingClientRect().right;
    if (symbols[i].textContent == "log" && isArgument && gap < 1) faults.push(`log${next.textContent}`);
  });
  const prose = main.cloneNode(true);
  prose.querySelectorAll("pre, code, math").forEach((node) => node.remove());
  const tex = prose.textContent.match(/(\$\$|\\[a-z]{2,}).{0,30}/g) ?? [];
  return faults.concat(tex.map((text) => `TeX: ${text}`));
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def page():
    with new_page() as page:
        yield page


def page_of(name):
    """nbdev drops a leading number from a page's name."""
    return re.sub(r"^\d+[a-z]?_", "", name).replace(".ipynb", ".html")


@pytest.mark.parametrize("half", [0, 1])  # So that two processes can share the pages.
def test_every_page_fits_a_desktop_and_a_phone_and_needs_no_other_host(page, address, half):
    faults = []

    def refuse(route):
        faults.append(f"{page.url}: requests {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(address), refuse)
    page.on("pageerror", lambda error: faults.append(f"{page.url}: {error}"))
    for path in sorted(SITE.rglob("*.html"))[half::2]:
        page.goto(address + path.relative_to(SITE).as_posix())
        for width in (390, 1366):
            page.set_viewport_size({"width": width, "height": 900})
            faults += [f"{page.url} at {width}: {fault}" for fault in page.evaluate(LAYOUT_FAULTS)]
    assert faults == []


@pytest.mark.parametrize("name", WITH_SLIDERS)
def test_every_slider_works_on_a_phone_by_keyboard_and_by_touch(name):
    with new_page(viewport={"width": 390, "height": 800}, has_touch=True, offline=True) as page:
        page.goto((SITE / page_of(name)).as_uri())
        figures = page.locator(".sliders").all()
        assert len(figures) == slider_count(name)
        for figure in figures:
            drive_by_touch(figure)
            drive_by_keyboard(figure)


def test_the_tour_answers_a_typed_word_with_no_network():
    with new_page(viewport={"width": 390, "height": 800}, offline=True) as page:
        page.goto((SITE / "tour.html").as_uri())
        page.get_by_label("word", exact=True).fill("Wheat")
        expect(page.locator(".explorer b").first).to_contain_text("corn")


def test_without_scripts_every_figure_shows_with_its_alt_text(address):
    with new_page(java_script_enabled=False) as page:
        for name in CHAPTERS:
            page.goto(address + page_of(name))
            images = page.locator("main img").all()
            assert images and all(each.is_visible() and each.get_attribute("alt") for each in images), name
            assert page.locator(".slider-note:visible").count() == slider_count(name)
            assert page.locator("input[type=range]:visible").count() == 0


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("checkpoint", "api/word2vec"),
        ("resume training", "api/word2vec"),
        ("exact gradient", "sif_derivation"),
        ("find duplicates", "manual/search"),
        ("continue training", "api/word2vec"),
        ("save a model", "api/word2vec"),
        ("load GloVe", "api/vectors"),
        ("most_similar", "api/vectors"),
        # No page holds these as a phrase.
        ("classify text", "api/classifier"),
        ("load a model", "api/word2vec"),
        ("Taylor approximation", "sif_derivation"),
        ("perplexity of attention", "language_model"),
        ("변곡점 최댓값", "korean_guide"),
    ],
)
def test_search_finds_the_users_page_first(page, address, query, first):
    page.goto(address)
    page.evaluate("window.quartoOpenSearch()")
    page.locator(".aa-Input:visible").fill(query)
    assert f"{first}.html" in page.locator(".search-result-link").first.get_attribute("href")

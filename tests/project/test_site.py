"""The pages: their sources, and the site that nbdev-docs has built from them."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from folders import NOTEBOOKS, ROOT
from notebooks import NAMES, cells

from w2v_notes import SentenceEncoder, SentenceIndex, TextClassifier, Word2Vec, WordVectors
from w2v_notes.base.documenting import arguments_of, public_callables, split_docstring

SITE = ROOT / "_docs"
LINK = re.compile(r"\]\((?![a-z]+:|#)([\w./-]+\.\w+)(?:#[^)]*)?\)")


def prose(name):
    return "\n".join(cell["source"] for cell in cells(name, "markdown"))


def test_relative_links_in_the_sources_lead_to_files():
    texts = {ROOT / name: (ROOT / name).read_text("utf-8") for name in ("README.md", "CONTRIBUTING.md")}
    texts |= {NOTEBOOKS / name: prose(name) for name in NAMES}
    links = [(path, link) for path, text in texts.items() for link in LINK.findall(text)]
    assert len(links) > 20
    assert [f"{path.name}: {link}" for path, link in links if not (path.parent / link).exists()] == []


def test_the_sidebar_lists_every_page_and_the_readme_every_page_for_users():
    assert sorted(re.findall(r"\S+\.ipynb", (NOTEBOOKS / "sidebar.yml").read_text("utf-8"))) == NAMES
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [
        name for name in NAMES if re.match(r"\d|manual|api", name) and f"](nbs/{name})" not in readme
    ] == []


def test_chapters_and_internals_hide_none_of_their_code():
    hidden = re.compile(r"#\| (export|exporti|hide)$", re.MULTILINE)
    pages = [name for name in NAMES if re.match(r"\d|internals", name)]
    assert [
        name for name in pages if any(hidden.search(cell["source"]) for cell in cells(name, "code"))
    ] == []


PUBLIC = {
    "word2vec": Word2Vec,
    "vectors": WordVectors,
    "sentences": SentenceEncoder,
    "search": SentenceIndex,
    "classifier": TextClassifier,
}


@pytest.mark.parametrize("page", PUBLIC)
def test_help_explains_every_argument_and_the_page_has_every_method(page):
    code = "\n".join(cell["source"] for cell in cells(f"api/{page}.ipynb", "code"))
    for thing in public_callables(PUBLIC[page]):
        summary, meanings = split_docstring(thing)
        assert summary and list(meanings) == [each.name for each in arguments_of(thing)], thing
        assert f"Reference({thing.__qualname__})" in code
        assert thing is PUBLIC[page] or f"### `{thing.__qualname__}`" in prose(f"api/{page}.ipynb")


class Page(HTMLParser):
    """The anchors that a page offers, and the addresses that it links to or loads."""

    def __init__(self, path):
        super().__init__()
        self.anchors, self.addresses = {""}, []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.anchors.add(attributes.get("id"))
        if address := attributes.get("href") or attributes.get("src"):
            self.addresses.append((tag, address))


def link_faults(site):
    """Broken links and anchors, and anything that a page would load from another host."""
    pages = {path: Page(path) for path in sorted(site.resolve().rglob("*.html"))}
    for path, page in pages.items():
        for tag, address in dict.fromkeys(page.addresses):
            url = urlsplit(address)
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if url.scheme or url.netloc:
                if url.netloc and tag != "a":
                    yield f"{path.name} loads {address}"
            elif not (target.is_relative_to(site.resolve()) and target.exists()):
                yield f"{path.name} has a broken link: {address}"
            elif target in pages and unquote(url.fragment) not in pages[target].anchors:
                yield f"{path.name} has a broken anchor: {address}"


def test_link_faults_are_found(tmp_path):
    (tmp_path / "a.html").write_text(
        '<h2 id="start"></h2><a href="#start"></a><a href="#end"></a><a href="https://example.org"></a>'
        '<img src="gone.png"><script src="https://example.org/x.js"></script>'
    )
    assert list(link_faults(tmp_path)) == [
        "a.html has a broken anchor: #end",
        "a.html has a broken link: gone.png",
        "a.html loads https://example.org/x.js",
    ]


@pytest.mark.slow
@pytest.mark.skipif(not SITE.exists(), reason="build the site first, with nbdev-docs")
def test_the_site_has_every_page_no_broken_link_and_nothing_from_other_hosts():
    assert len(list(SITE.rglob("*.html"))) == len(NAMES)
    assert list(link_faults(SITE)) == []

"""Find the broken links and anchors of a built site, and anything it would load from another host."""

from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class _Page(HTMLParser):
    "The anchors that a page offers, and the addresses that it links to or loads."

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.anchors: set[str | None] = {""}
        self.addresses: list[tuple[str, str]] = []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        self.anchors.add(attributes.get("id"))
        if address := attributes.get("href") or attributes.get("src"):
            self.addresses.append((tag, address))


def _fault(pages: dict[Path, _Page], site: Path, page: Path, tag: str, address: str) -> str | None:
    url = urlsplit(address)
    if url.scheme or url.netloc:
        return "loads from another host" if url.netloc and tag != "a" else None
    target = (page.parent / unquote(url.path)).resolve() if url.path else page
    if not (target.is_relative_to(site) and target.is_file()):
        return "broken link"
    if target in pages and unquote(url.fragment) not in pages[target].anchors:
        return "broken anchor"
    return None


def link_faults(site: Path) -> list[str]:
    "One line for each fault. Links to other hosts are not followed."
    site = site.resolve()
    pages = {path: _Page(path) for path in sorted(site.rglob("*.html"))}
    return [
        f"{path.relative_to(site).as_posix()}: {fault}: {address}"
        for path, page in pages.items()
        for tag, address in dict.fromkeys(page.addresses)
        if (fault := _fault(pages, site, path, tag, address))
    ]

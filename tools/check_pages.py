"""Open every page of the built site from file:// in Chromium, at desktop and phone width.

Reports script errors, requests to other hosts, pages wider than the screen and TeX left unrendered,
and tries the search box. Run as `uv run --with playwright python -m tools.check_pages`.
"""

import argparse
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tools.website import SITE

_WIDTHS = {"desktop": 1366, "phone": 390}
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_LAYOUT_FAULTS = r"""() => {
  const faults = [], main = document.querySelector("main");
  if (document.documentElement.scrollWidth > innerWidth) faults.push("wider than the screen");
  if (main.scrollWidth > main.clientWidth + 1) faults.push("content spills out of its column");
  for (const image of document.images) if (!image.naturalWidth) faults.push(`no image: ${image.src}`);
  const prose = main.cloneNode(true);
  prose.querySelectorAll("pre, code, math").forEach((node) => node.remove());
  const tex = prose.textContent.match(/(\$\$|\\[a-z]{2,}).{0,30}/g) ?? [];
  return faults.concat(tex.map((text) => `TeX: ${text}`));
}"""


def _watched_page(browser: Browser, width: int, faults: list[str]) -> Page:
    "An offline page that adds its errors and its requests to other hosts to `faults`."
    page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
    page.set_default_timeout(120_000)
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    page.on("console", lambda line: faults.append(f"console: {line.text}") if line.type == "error" else None)
    page.on("request", lambda sent: faults.append(f"request: {sent.url}") if sent.url[:4] == "http" else None)
    return page


def _faults(browser: Browser, screen: str, pictures: Path | None) -> Iterator[str]:
    faults: list[str] = []
    page = _watched_page(browser, _WIDTHS[screen], faults)
    for path in sorted(SITE.rglob("*.html")):
        page.goto(path.as_uri())
        if pictures:
            page.screenshot(path=pictures / f"{screen}-{path.stem}.png", full_page=True)
        page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
        faults += page.evaluate(_LAYOUT_FAULTS)
        yield from (f"{path.relative_to(SITE)} ({screen}): {fault}" for fault in faults)
        faults.clear()
    page.evaluate("window.quartoOpenSearch()")
    page.locator(".aa-Input:visible").fill("noise")
    page.locator(".search-result-link").first.wait_for()
    yield from (f"search ({screen}): {fault}" for fault in faults)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.check_pages", description=__doc__)
    parser.add_argument("--browser", default=shutil.which("chromium"), help="the path of Chromium or Chrome")
    parser.add_argument("--pictures", type=Path, help="a folder for a screenshot of each page")
    arguments = parser.parse_args()
    if not (SITE / "index.html").exists():
        sys.exit("There is no site yet. Build it with: python -m tools.docs")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=arguments.browser, args=_FLAGS)
        faults = [fault for screen in _WIDTHS for fault in _faults(browser, screen, arguments.pictures)]
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()

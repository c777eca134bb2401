"""How long the pages take in a browser, from a click to the picture, on the examples and on simulated uploads.

A new visitor opens a page by its address, by a click as soon as the app shows, or after three seconds on the home
page. An upload is timed from choosing its last file. Name pages to time only those: `bench_pages.py Subsets`.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inputs
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from conftest import Server

ADDRESSES = {
    "NetHOPs": "playback",
    "User studies": "studies",
    "Subsets": "subsets",
    "Link prediction": "links",
    "Opinions": "opinions",
}
# Page → the label of its picker, its size in words, and the file for each upload box.
UPLOADS = {
    "NetHOPs": ("Network", lambda k: f"{k * inputs.NODES:,} nodes", {"Network file": "ties.csv"}),
    "Subsets": ("Data", lambda k: f"{k * inputs.ROWS:,} rows", {"Table": "table.csv"}),
    "Link prediction": ("Network", lambda k: f"{k * inputs.NODES:,} nodes", {"Edge files": "layers.csv"}),
    "Opinions": (
        "Data",
        lambda k: f"{k * inputs.HOLDERS:,} nodes",
        {"Network": "friends.csv", "States over time": "states.csv"},
    ),
}
SCALES = {0: "the examples", 1: "uploads of a usual size", 10: "uploads ten times that"}
READING_SECONDS, PATIENCE_SECONDS = 3, 10

# Seconds from the click to the frame after a chart or the player shows, or with `whole` after nothing is left to draw.
TIMED = """async ([element, whole, patience]) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const pictures = "[data-testid=stMain] :is(.js-plotly-plot, .stBidiComponent:not(.st-key-subsets-manager *))";
  const hasPicture = () => all(pictures).some((each) => each.offsetHeight > 99);
  const busy = "[data-test-script-state=running], [data-test-script-state=rerunRequested], [data-stale=true], " +
    ".stProgress, .stSpinner, [data-testid=stSkeleton], .stPlotlyChart:not(:has(.main-svg))";
  const frame = () => new Promise(requestAnimationFrame);
  const start = element ? performance.now() : 0;
  const text = () => document.querySelector("[data-testid=stMain]")?.textContent;
  const before = text();
  element?.click();
  while (whole ? text() === before || all(busy).length : !hasPicture()) {
    if (performance.now() - start > 1000 * patience) return null;
    await frame();
  }
  await frame();
  return (performance.now() - start) / 1000;
}"""


def timed(page, locator=None, whole=False, patience=120):
    return page.evaluate(TIMED, [locator and locator.element_handle(), whole, patience])


def settle(page):
    page.wait_for_timeout(200)
    page.locator("[data-test-script-state=notRunning]").wait_for()


def row(name, *cells):
    texts = (f"over {PATIENCE_SECONDS}" if cell is None else cell and f"{cell:.2f}" for cell in cells)
    print(f"| {name} |", " | ".join(texts), "|", flush=True)


def heading(*names):
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


def new_visitor(browser, login):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(120_000)
    page.request.get(login, max_redirects=0)
    return page


def opening(page, title):
    """By way of a page that has no picture."""
    page.get_by_role("link", name="Sharing").click()
    page.get_by_text("Uploaded files").wait_for()
    page.locator(".js-plotly-plot, .stBidiComponent").locator("visible=true").first.wait_for(state="detached")
    settle(page)
    return timed(page, page.get_by_role("link", name=title))


def time_first_pictures(browser, login, titles):
    heading(
        "Seconds to the first picture",
        "By its address",
        "A click at once",
        "After the home page",
        "Coming back",
    )
    home = login.split("login")[0]
    for title in titles:
        visits = []
        for _ in range(4):  # the first visitor warms the server
            with new_visitor(browser, login) as page:
                page.goto(home + ADDRESSES[title], wait_until="commit")
                visits.append(timed(page))
                settle(page)
        times = [sorted(visits[1:])[1]]
        for seconds in (0, READING_SECONDS):
            with new_visitor(browser, login) as page:
                page.goto(home)
                page.wait_for_timeout(1000 * seconds)
                times.append(opening(page, title))
                if seconds:
                    times.append(sorted(opening(page, title) for _ in range(3))[1])
        row(title, *times)


def time_tabs(page, name):
    """Each tab after the first, until all of it is drawn. A job that takes too long is stopped."""
    settle(page)
    page.locator(".stProgress").first.wait_for(state="detached")
    tabs = page.locator("[class*=st-key-][class*=-tab]").get_by_role("radio")
    for index in range(1, tabs.count()):
        tab = tabs.nth(index)
        first, again = timed(page, tab, True, PATIENCE_SECONDS), ""
        label = f"{name}: {tab.inner_text()}"
        if page.get_by_role("button", name=re.compile(r"^(Start$|Compute )")).count():
            label += " (asks before long work)"
        if first is not None:
            timed(page, tabs.first, True)
            again = timed(page, tab, True, PATIENCE_SECONDS)
        elif (stop := page.get_by_test_id("stMain").get_by_role("button", name="Stop")).count():
            stop.dispatch_event("click")
        row(label, first, again)


def time_uploads(page, title, scale):
    picker, size, files = UPLOADS[title]
    page.get_by_role("combobox", name=picker).first.click()
    page.get_by_role("option", name="Your own files").click()
    page.locator(".js-plotly-plot, .stBidiComponent").locator("visible=true").first.wait_for(state="detached")
    for label, file in files.items():
        settle(page)
        box = page.get_by_test_id("stFileUploader").filter(has=page.get_by_text(label, exact=True))
        start = time.perf_counter()
        box.locator("input").set_input_files(Path(str(scale), file))
        page.get_by_role("button", name=file).first.wait_for()
    timed(page)
    first = time.perf_counter() - start
    settle(page)
    page.locator(".stProgress").first.wait_for(state="detached")
    row(name := f"{title}, {size(scale)}", first, opening(page, title))
    time_tabs(page, name)


def time_pages(browser, login, titles):
    time_first_pictures(browser, login, titles)
    for scale in SCALES:
        heading(f"Seconds, on {SCALES[scale]}", "First", "Again")
        for title in (title for title in titles if title in UPLOADS):
            with new_visitor(browser, login) as page:
                page.goto(login.split("login")[0] + ADDRESSES[title])
                timed(page)
                if scale:
                    time_uploads(page, title, scale)
                else:
                    time_tabs(page, title)


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOPSCOPE_HOME"] = str(Path(folder, "home"))
        for scale in (1, 10):
            Path(folder, str(scale)).mkdir()
            os.chdir(Path(folder, str(scale)))
            inputs.write(scale)
        os.chdir(folder)
        subprocess.run([sys.executable, "-m", "hopscope", "prepare"], check=True, capture_output=True)
        server = Server(os.environ["HOPSCOPE_HOME"]).start()
        try:
            time.sleep(10)  # its own warm-up
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                time_pages(browser, server.login_url, sys.argv[1:] or list(ADDRESSES))
        finally:
            server.kill()


if __name__ == "__main__":
    main()

"""How punctual the player is in Chromium: 1,004 nodes at 0.1 s a frame, from the exported file."""

import shutil
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from hopscope.engine import nethops

FRAMES, STARTS = 40, 8  # each start falls at another moment between two refreshes of the screen
# Lateness is taken once the frame is drawn and its pixels can be read, against a fixed schedule.
MEASURE = f"""() => new Promise((done) => {{
  const [late, start] = [[], performance.now()];
  player.onFrame = () => {{
    createImageBitmap(player.stage.canvas, 0, 0, 1, 1);
    late.push(performance.now() - start - 100 * (late.length + 1));
    if (late.length === {FRAMES}) done(late);
  }};
  player.set({{ playing: true }});
}})"""


def played(page, path):
    page.goto(path.as_uri())
    page.wait_for_timeout(1000)
    return page.evaluate(MEASURE)


def main():
    hops = nethops.animate(nethops.DATASETS["collins"].load().component())
    print(
        "| Drawing | Within 20 ms of their time | Median lateness, ms | 95th percentile, ms |\n|---|---|---|---|"
    )
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 1366, "height": 768})
        for name, settings in {
            "Default": {},
            "With hulls": {"hulls": True},
            "Matrix": {"view": "matrix"},
        }.items():
            hops.save(path := Path(folder) / "player.html", seconds=0.1, playing=False, **settings)
            late = np.abs([played(page, path) for _ in range(STARTS)])
            print(
                f"| {name} | {(late <= 20).mean():.1%} | {np.median(late):.1f} | {np.quantile(late, 0.95):.1f} |"
            )


if __name__ == "__main__":
    main()

import io
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from hopscope.engine import nethops
from hopscope.engine.nethops.exports import export

MARKUP = "source,target,p\n<b>x</b>,</script>,0.9\n</script>,=1+1,0.9\n=1+1,a&b,0.9\n"
SVG = "{http://www.w3.org/2000/svg}"


def hops_command(*arguments, cwd):
    command = [sys.executable, "-m", "hopscope", "hops", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd)


def test_the_svg_draws_the_chosen_frame(karate):
    hops = nethops.animate(karate)
    picture = ElementTree.fromstring(export(hops, "svg", "Club", first_frame=7, path=("1", "34")))
    assert len(picture.findall(f"{SVG}g[@stroke='#8A94A3']/{SVG}line")) == hops.statistic("edges")[7]
    assert (
        len(picture.findall(f"{SVG}g[@stroke='#E5342B']/{SVG}line"))
        == hops.statistic("shortest_path", 1, 34)[7]
    )


@pytest.mark.parametrize("view", ["static", "matrix", "static_matrix"])
@pytest.mark.parametrize("key", ["karate", "teams"])
def test_every_view_exports(key, view):
    picture = ElementTree.fromstring(
        export(nethops.animate(nethops.DATASETS[key].load()), "svg", "", view=view)
    )
    assert len(picture.findall(f".//{SVG}line") + picture.findall(f".//{SVG}polygon")) >= 12


def test_the_gif_has_every_frame_at_the_chosen_speed(karate):
    gif = Image.open(io.BytesIO(export(nethops.animate(karate, 6), "gif", "", seconds=0.3)))
    assert (gif.n_frames, gif.info["duration"], gif.info["loop"]) == (6, 300, 0)


def test_labels_stay_text(write):
    hops = nethops.animate(nethops.read(write(MARKUP)))
    texts = {text.text for text in ElementTree.fromstring(export(hops, "svg", "</title>")).iter(f"{SVG}text")}
    assert texts >= set(hops.nodes)
    assert set(pd.read_csv(io.BytesIO(export(hops, "nodes", "")))["node"]) == {
        "<b>x</b>",
        "</script>",
        "'=1+1",
        "a&b",
    }
    assert "<script" not in hops._repr_html_()


def test_the_command_writes_frames_that_read_back_as_samples(write, tmp_path):
    write("source,target,p\na,b,0.3\nb,c,0.3\nd,,\n")
    options = ["--out", "a.html", "--out", "a.csv", "--edges-out", "edges.csv", "--nodes-out", "nodes.csv"]
    result = hops_command("ties.csv", *options, "--seed", 3, "--statistic", "edge:a:b", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    hops = nethops.animate(nethops.read(tmp_path / "ties.csv"), seed=3)
    assert f"Yes in {hops.statistic('edge', 'a', 'b').mean():.0%}" in result.stdout
    again = nethops.animate(nethops.read(tmp_path / "edges.csv", partitions=tmp_path / "nodes.csv"))
    pd.testing.assert_frame_equal(again.statistics_table(), pd.read_csv(tmp_path / "a.csv"))
    np.testing.assert_allclose(again.positions(0), hops.positions(0.8), atol=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bad.csv"], "row 2: 1.3"),
        (["absent.csv"], "absent.csv cannot be opened"),
        (["ties.csv", "--out", "ties.csv"], "is an input"),
        (["ties.csv", "--out", "a.pdf"], "must end in"),
        (["ties.csv", "--alpha", "2"], '"alpha" is not valid'),
    ],
)
def test_bad_input_gets_one_line_and_status_2(write, tmp_path, arguments, message):
    write("source,target,p\na,b,1.3\n", "bad.csv")
    write("source,target,p\na,b,1\n")
    result = hops_command(*arguments, cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr

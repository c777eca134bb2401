import pytest

from hopscope.engine import nethops


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="ties.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write_file


@pytest.fixture
def karate():
    return nethops.DATASETS["karate"].load()


@pytest.fixture(params=["advice", "friendship"])
def study_frames(request, data):
    """The relation's name, and the frames that the NetHOPs study showed."""
    edges, nodes = (
        data / "nethops" / f"nethops150_{request.param}_{part}.csv" for part in ("edges", "nodes")
    )
    return request.param, nethops.read(edges, partitions=nodes)

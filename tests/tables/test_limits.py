"""Small files that unpack to gigabytes, refused by a process that could not hold them."""

import gzip
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from hopscope.engine.errors import InputError
from hopscope.engine.tables import blocks, formats, reader
from hopscope.engine.tables.formats import spss_stata, workbook

TOP = b"source,target,p\n" + b"a,b,0.5\n" * 300
CAPPED = """
import resource, sys
import pyarrow
from hopscope.engine.errors import InputError
from hopscope.engine.tables import reader
pyarrow.set_cpu_count(2)
resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30, 3 * 2**30))
for path in sys.argv[1:]:
    try:
        reader.read(path)
    except InputError as error:
        print(error)
"""


def inflating(top, unit):
    return gzip.compress(top) + gzip.compress(unit * (2**24 // len(unit))) * 300


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")
def test_refusals_under_a_cap_on_memory(tmp_path):
    cases = {
        "mostly empty rows": inflating(TOP, b"\n"),
        "a line of over 50,000,000": inflating(TOP, b"x"),
        "row 302: a quotation mark": inflating(TOP + b'"', b"x" * 10**6 + b"\n"),
        "more than 60,000,000 cells": inflating(TOP, b"a,b,0.5\na,b\n"),
        "5,000,001 columns": inflating(b"", b"a," * 5_000_000 + b"\n"),
    }
    for number, content in enumerate(cases.values()):
        (tmp_path / f"{number}.gz").write_bytes(content)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CP1048576"] = "x"
    book.save(tmp_path / "stray.xlsx")
    command = [sys.executable, "-c", CAPPED, *sorted(tmp_path.iterdir())]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    for cause, line in zip([*cases, "reaches to cell CP1048576"], lines, strict=True):
        assert cause in line


def test_a_zip_file_is_measured_before_it_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNZIPPED_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2 * 10**6)
    with pytest.raises(InputError, match="once unzipped"):
        reader.read(tmp_path / "book.xlsx")


def test_a_packed_file_that_must_be_loaded_whole_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MAX_UNZIPPED_BYTES", 1000)
    (tmp_path / "big.gz").write_bytes(gzip.compress(b"PAR1" + bytes(1000)))
    with pytest.raises(InputError, match="Unzip it first"):
        reader.read(tmp_path / "big.gz")


def test_stata_is_measured_by_its_header(tmp_path, monkeypatch):
    monkeypatch.setattr(spss_stata, "MAX_LOADED_CELLS", 5)
    pd.DataFrame({"a": range(6)}).to_stata(tmp_path / "long.dta", write_index=False)
    with pytest.raises(InputError, match="more than 5 cells"):
        reader.read(tmp_path / "long.dta")


def test_parquet_is_measured_by_its_footer(tmp_path):
    pd.DataFrame(np.ones((2, 30))).rename(columns=str).to_parquet(tmp_path / "wide.parquet")
    with pytest.raises(InputError, match="has 30 columns; the limit is 20"):
        next(reader.stream(tmp_path / "wide.parquet", max_columns=20))


def test_a_workbook_in_several_blocks_keeps_its_rows_and_their_numbers(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 50)
    frame = pd.DataFrame({"a": np.arange(300) % 2, "b": 0})
    frame.to_excel(tmp_path / "book.xlsx", index=False, startrow=2, startcol=1)
    data = reader.read(tmp_path / "book.xlsx").data
    assert data.astype(int).equals(frame.set_axis(range(4, 304)))


def test_a_zip_file_with_a_rare_compression_is_to_be_unzipped(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "ties.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("ties.csv", TOP)
    with pytest.raises(InputError, match="unusual compression"):
        reader.read(path)


@pytest.mark.parametrize("packing", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("in_its_place", [b"", b"\xff" * 20])
def test_a_zip_file_with_bytes_lost_or_changed_is_damaged(tmp_path, packing, in_its_place):
    with zipfile.ZipFile(path := tmp_path / "ties.zip", "w", packing) as archive:
        archive.writestr("ties.csv", TOP)
    whole = path.read_bytes()
    path.write_bytes(whole[:50] + in_its_place + whole[70:])
    with pytest.raises(InputError, match="damaged or incomplete zip"):
        reader.read(path)

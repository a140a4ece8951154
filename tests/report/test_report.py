import os
import shutil
import signal
import subprocess
import sys
from functools import partial

import pytest
from PIL import Image
from pypdf import PdfReader

from pqcycles.report import style
from pqcycles.report.sharing import in_two_processes
from pqcycles.results.report import write_report
from pqcycles.util.errors import Failure
from support.runs import wait_until
from support.shapes import KEM, SMALL, costs
from support.simulated import simulated_run

pytestmark = pytest.mark.slow


def derived(path):
    files = [
        path / "paper.pdf",
        path / "report.html",
        *path.glob("tables/*"),
        *path.glob("figures/*"),
    ]
    return {str(file.relative_to(path)): file.read_bytes() for file in files}


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    speedups = {"ntt": 30, "invntt": 50} | KEM
    truth = {f"ML-KEM-{n}": costs(speedups, slower={"refo0": 3}) for n in (512, 768)}
    folder = simulated_run(tmp_path_factory.mktemp("run"), truth, **SMALL)
    write_report(folder)
    return folder.path


def test_a_moved_run_gives_the_same_bytes_in_another_environment(reported, tmp_path):
    moved = tmp_path / "another place"
    shutil.copytree(
        reported, moved, ignore=shutil.ignore_patterns("tables", "figures", "*.pdf", "*.html")
    )
    (tmp_path / "matplotlibrc").write_text(
        "font.family: serif\nfont.size: 20\npdf.fonttype: 3\ntext.usetex: true\nsavefig.bbox: tight\n"
        "savefig.dpi: 30\naxes.formatter.use_locale: true\npdf.compression: 0\nbackend: svg\n"
    )
    environment = {
        "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        "PATH": "",  # no compiler
        "HOME": str(tmp_path),
        "PQCYCLES_CACHE": str(tmp_path / "empty cache"),
        "PYTHONHASHSEED": "4321",
        "LC_ALL": "C",
        "TZ": "Pacific/Auckland",
        "SOURCE_DATE_EPOCH": "86400",
    }
    command = [sys.executable, "-m", "pqcycles", "report", moved.name]
    one_core = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))])
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, preexec_fn=one_core
    )
    assert done.returncode == 0, done.stderr
    first, again = derived(reported), derived(moved)
    assert first.keys() == again.keys()
    assert [name for name in first if first[name] != again[name]] == []


def test_every_figure_comes_in_each_format_at_its_printed_size(reported):
    figures = list(reported.glob("figures/*.pdf"))
    assert len(figures) >= 8
    for path in figures:
        inches = float(PdfReader(path).pages[0].mediabox.width) / 72
        assert round(inches, 2) in (style.current().column_width, style.current().width)
        with Image.open(path.with_suffix(".png")) as picture:
            assert picture.width == pytest.approx(inches * style.current().dpi, abs=1)
        assert b"<text" not in path.with_suffix(".svg").read_bytes()  # outlines need no font


def test_fonts_are_embedded_and_none_is_type_3(reported):
    for path in reported.glob("figures/*.pdf"):
        fonts = PdfReader(path).pages[0]["/Resources"]["/Font"]
        assert fonts
        for name in fonts:
            assert fonts[name]["/Subtype"] == "/Type0"
            assert "/FontFile2" in fonts[name]["/DescendantFonts"][0]["/FontDescriptor"]


def test_the_page_holds_every_figure_and_the_paper_one_for_each_result(reported):
    text = " ".join(page.extract_text() for page in PdfReader(reported / "paper.pdf").pages)
    names = {file.stem for file in reported.glob("figures/*.pdf")}
    page = (reported / "report.html").read_text()
    assert all(f'alt="Figure {name}"' in page for name in names)
    count = len(names - {"cliffs-delta", "per-polynomial", "end-to-end", "handshakes"})
    assert f"Figure {count}." in " ".join(text.split())
    assert "Cumulative speedup over Portable C at -O0" in text


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_drawing_is_shared_and_no_failure_is_hidden(tmp_path):
    def task(number):
        """Each waits until both processes have taken one."""
        (tmp_path / f"{os.getpid()}.pid").touch()
        wait_until(lambda: len(list(tmp_path.glob("*.pid"))) == 2)
        return in_two_processes([lambda: number, lambda: -number]), os.getpid()

    results, processes = zip(*in_two_processes([partial(task, n) for n in range(5)]), strict=True)
    assert list(results) == [[number, -number] for number in range(5)]
    assert len(set(processes)) == 2
    with pytest.raises(Failure, match="was killed"):
        in_two_processes([partial(os._exit, 1), signal.pause])
    with pytest.raises(ZeroDivisionError):
        in_two_processes([lambda: 1 / 0, signal.pause])

"""report.html in headless Chromium, alone in a folder."""

import pytest
from selenium.webdriver.common.by import By

from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.results import report
from pqcycles.results.analyse import analyse
from support.browser import start_browser
from support.project import ROOT
from support.reports import report_files
from support.shapes import MARKUP, toy
from support.surveyed import large_run

pytestmark = pytest.mark.slow

HOSTILE = f'{MARKUP} </title></script><img src=x onerror="document.title=1"> {{{{7*7}}}}'


@pytest.fixture(scope="module")
def browser():
    with start_browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    def write(analysis, *, figures=False):
        with pytest.MonkeyPatch.context() as patch:
            if not figures:
                patch.setattr(report, "drawers", lambda _: [])
            files = report_files(analysis)
        (file := tmp_path_factory.mktemp("page") / "report.html").write_bytes(files["report.html"])
        return file.as_uri(), files

    return write


@pytest.fixture(scope="module")
def sixty(page_of, tmp_path_factory):
    analysis = analyse(large_run(tmp_path_factory.mktemp("sixty"), variants=("ref",)))
    return page_of(analysis)[0], analysis.tables["summary"]


class Opened:
    """A table, as its reader handles it."""

    def __init__(self, browser, address, name):
        browser.get("about:blank")
        browser.get(f"{address}#table-{name}")
        self._browser, self.element = browser, browser.find_element(By.ID, f"table-{name}")

    def press(self, words):
        self.element.find_element(By.XPATH, f".//button[.='{words}']").click()

    def filter(self, words):
        box = self.element.find_element(By.TAG_NAME, "input")
        box.clear()
        box.send_keys(words)
        return self.element.find_element(By.TAG_NAME, "output").text

    def column(self, heading):
        headings = [th.text for th in self.element.find_elements(By.CSS_SELECTOR, "th[scope]")]
        return self._browser.execute_script(
            "return [...arguments[0].querySelector('tbody').rows]"
            ".map(row => row.cells[arguments[1]].textContent.trim())",
            self.element,
            headings.index(heading),
        )

    def numbers(self, heading):
        return [float(cell.replace(",", "")) for cell in self.column(heading)]


def found(browser, selector, what):
    return browser.execute_script(
        f"return [...document.querySelectorAll(arguments[0])].map(it => {what})", selector
    )


def test_the_page_is_complete_without_a_network_and_users_text_stays_text(
    browser, page_of, tmp_path
):
    fields = {"toy": {"note": HOSTILE, "family": HOSTILE}}
    address, files = page_of(toy(tmp_path, schemes=fields, cpu_model=HOSTILE), figures=True)
    browser.get(address)

    assert found(browser, "section", "it.id") == [
        "findings",
        "figures",
        "tables",
        "noise",
        "provenance",
    ]
    assert "is faster in both comparisons" in browser.find_element(By.ID, "findings").text
    drawn = {name[8:-4] for name in files if name.endswith(".svg")}
    assert {name[7:] for name in found(browser, "figure", "it.id")} == drawn
    assert found(browser, "img", "it.naturalWidth > 0") == [True] * len(drawn)
    assert found(browser, "#noise figure", "it.id") == ["figure-diagnostics"]
    assert all(found(browser, "a", "!!document.getElementById(it.hash.slice(1))"))
    ids = found(browser, "[id]", "it.id")
    assert len(set(ids)) == len(ids)
    csvs = [name[7:-4] for name in files if name.endswith(".csv") and files[name].count(b"\n") > 1]
    assert {f"table-{name}.all" for name in csvs} <= set(ids)

    assert browser.title == f"The speed of {HOSTILE}"
    assert HOSTILE in browser.find_element(By.ID, "provenance").text
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []


def test_warnings_come_before_any_number(browser, page_of, analysis_of):
    browser.get(page_of(analysis_of("noisy"))[0])
    before, _, after = browser.find_element(By.TAG_NAME, "main").text.partition("Findings")
    assert "measurements are noisy" in before and "This rests on noisy measurements" in after


def test_the_first_screen_has_the_answer_the_main_figure_and_the_main_table(
    browser, page_of, analysis_of
):
    size = browser.get_window_size()
    browser.set_window_size(1366, 900)
    browser.get(page_of(analysis_of("noisy"), figures=True)[0])
    room = browser.execute_script("return innerHeight")
    ends = found(
        browser,
        ".abstract, .main img, .main tbody tr:first-child",
        "it.getBoundingClientRect().bottom",
    )
    lines = found(browser, ".warning a", "it.offsetHeight")
    details = found(browser, ".warning a", "document.querySelector(it.hash).textContent")
    browser.set_window_size(**size)
    assert len(ends) == 3 and max(ends) < room + 40
    assert lines and max(lines) < 30
    assert "measurements are noisy" in details[0]


def test_the_main_table_shows_all_its_columns_beside_the_figure(browser, page_of):
    size = browser.get_window_size()
    browser.set_window_size(1366, 900)
    browser.get(page_of(analyse(RunFolder(ROOT / "results" / "reference")), figures=True)[0])
    hidden = found(browser, ".main .table .scrolls", "it.scrollWidth - it.clientWidth")
    tops = found(browser, ".main > *", "it.offsetTop")
    browser.set_window_size(**size)
    assert hidden == [0] and tops[0] == tops[1]


def test_a_run_in_which_nothing_was_timed_has_a_page(browser, page_of, analysis_of):
    browser.get(page_of(analysis_of("nothing_timed"))[0])
    assert "could be timed" in browser.find_element(By.ID, "findings").text


def test_columns_sort_as_numbers_and_back_again(browser, sixty):
    table = Opened(browser, sixty[0], "fastest.all")
    first = table.numbers("median")
    assert len(first) > 170 and min(first) < 1e5 and max(first) > 1e7
    for expected in (sorted(first), sorted(first, reverse=True), first):
        table.press("median")
        assert table.numbers("median") == expected


def test_filters_keep_the_rows_that_the_data_has(browser, sixty):
    address, rows = sixty
    table = Opened(browser, address, "summary.all")
    assert len(table.column("scheme")) == 300 < len(rows)
    table.press("Show all")
    assert len(table.column("scheme")) == len(rows)

    wanted = rows.query("variant == 'ref' and operation != 'keygen' and median > 2.5e6")
    wanted = wanted[wanted["scheme"].str.contains("Elm")]
    said = table.filter("ELM+ variant=ref operation!=keygen median > 2.5M")
    assert said == f"{len(wanted)} of {len(rows)} rows"
    assert table.column("scheme") == list(wanted["scheme"]) != []
    assert table.filter("medain>1") == "No column is called medain."


def test_a_row_keeps_its_names_when_those_above_it_are_gone(browser, sixty):
    table = Opened(browser, sixty[0], "summary")
    table.filter("CedarB-192 decaps")
    assert (table.column("Scheme"), table.column("Operation")) == (
        ["CedarB-192"],
        ["Decapsulation"],
    )


def test_a_link_opens_its_table_and_nothing_is_wider_than_a_phone(browser, sixty):
    browser.get("about:blank")
    browser.get(sixty[0])
    browser.find_element(By.LINK_TEXT, "Table: ranking.kem.encaps").click()
    assert "rank" in browser.find_element(By.ID, "table-ranking.kem.encaps").text.split()
    size = browser.get_window_size()
    browser.set_window_size(500, 900)
    overflow = found(browser, "html", "it.scrollWidth - it.clientWidth")
    browser.set_window_size(**size)
    assert overflow == [0]

"""The HTML pages, rendered in Chromium."""

import json
import sys

import pytest

from foreword.analysis.report.plots import truncate_label
from report.reports import CATS, DOGS, run_report, write_sources
from trained_models import generate_text, run_cli_ok

WIDE, NARROW = 1280, 360
A4_TEXT_WIDTH = 688  # pixels, inside the margins


@pytest.fixture
def open_page(browser):
    """Yield a function that opens a page. Console output, requests, overflow or a broken image fail the test."""
    page = browser.new_page()
    events = []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("request", lambda request: request.url.startswith("data:") or events.append(request.url))

    def open_page(path, width=WIDE):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        assert events.pop(0) == path.as_uri()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("document.images.length > 0 && [...document.images].every(image => image.naturalWidth)")
        return page

    yield open_page
    page.close()
    assert events == []


@pytest.fixture(scope="module")
def pets(tmp_path_factory):
    directory = tmp_path_factory.mktemp("pets")
    run_report(directory, *write_sources(directory, {"cats.txt": CATS, "dogs.txt": DOGS}))
    return directory / "report.html"


@pytest.mark.parametrize("width", [WIDE, NARROW])
def test_report_page_contains_every_section(open_page, pets, width):
    page = open_page(pets, width)
    links = page.locator("nav a").evaluate_all("links => links.map(link => link.hash)")
    assert links == page.locator("section").evaluate_all("sections => sections.map(section => `#${section.id}`)")
    assert len(links) == 8
    assert page.locator("#size tr", has_text="Sentences").locator("td").all_inner_texts() == ["6", "4", "2"]
    assert page.locator(".cloud:visible").count() == 3


def test_controls_select_source_and_toggle_stop_words(open_page, pets):
    section = open_page(pets).locator("#commonest")
    first_row = section.locator(".bars:visible tr").first.locator("td")
    assert first_row.all_inner_texts() == ["the", "6"]
    section.locator(".tabs").get_by_text("dogs.txt").click()
    assert first_row.all_inner_texts() == ["the", "2"]
    section.get_by_label("Without stop words").check()
    assert first_row.all_inner_texts() == ["dog", "1"]
    assert section.locator(".cloud:visible text").first.text_content() in ("dog", "guys", "sat", "s***", "zorblat")


def test_eight_sources_fit_a4_print_width(open_page, tmp_path):
    texts = {f"interview_transcripts_northern_region_{index}.txt": generate_text(20, index) for index in range(8)}
    run_report(tmp_path, *write_sources(tmp_path, texts), "--language", "pl")
    page = open_page(tmp_path / "report.html")
    assert page.locator("h1").inner_text() == "8 sources"
    assert "Too short to compare" in page.locator("#similarity").inner_text()
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= A4_TEXT_WIDTH
    assert page.locator("table").evaluate_all("tables => tables.every(table => table.checkVisibility())")
    assert page.locator(".key").evaluate_all("keys => keys.every(key => key.scrollWidth <= key.clientWidth + 1)")
    assert page.locator("#size thead bdi").all_inner_texts() == ["All sources", *texts]


def test_truncated_labels_remain_distinct():
    names = [f"{start}_transcripts_of_the_region_{end}_final_version.txt" for start, end in ["a1", "b1", "b2"]]
    assert len({truncate_label(name, names) for name in names}) == 3


def test_corpus_text_and_file_names_are_escaped(open_page, tmp_path):
    tag = "<script>console.log(1)</script>"
    tokens = f'{tag} <img/src="x"> $\\frac{{a$ a&amp;b {{{{word}}}} bell\x07 日本語 {"long" * 80}\n'
    name = "a&amp;b $x^$ {{name}}.txt" if sys.platform == "win32" else '<img src=x>"$x^$\x1b' + "n" * 99
    paths = write_sources(tmp_path, {name: tokens * 3, "cats.txt": CATS})
    run_report(tmp_path, *paths, "--tokenized")
    page = open_page(tmp_path / "report.html", NARROW)
    assert page.locator("script, img:not([src^='data:'])").count() == 0
    assert page.locator("header bdi").all_inner_texts() == [name.replace("\x1b", "\ufffd"), "cats.txt"]
    assert {tag, "a&amp;b", "{{word}}"} < set(page.locator(".bars:visible bdi").all_inner_texts())


@pytest.mark.parametrize("width", [WIDE, NARROW])
def test_sweep_page_matches_json_rows(open_page, tmp_path, monkeypatch, width):
    monkeypatch.chdir(tmp_path)
    grid = ["--order", 1, "--order", 2, "--smoothing", "kneser-ney", "--smoothing", "stupid-backoff", "--words", 40]
    rows = json.loads(run_cli_ok("sweep", "-", *grid, "--json", "-o", "sweep.html", stdin=generate_text(300)))
    page = open_page(tmp_path / "sweep.html", width)
    saved = page.locator("#models table").first.locator("td:nth-child(3)").all_inner_texts()
    assert saved == [f"{row['validation']['keys_saved']:.1f}%" for row in rows]
    frontier = [float(cell[:-1]) for cell in page.locator("#frontier td:nth-child(3)").all_inner_texts()]
    assert frontier == sorted(frontier)
    assert frontier[-1] == max(float(cell[:-1]) for cell in saved)
    assert page.get_by_alt_text("Plot: Keys saved").is_visible()

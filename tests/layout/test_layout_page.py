"""The page of layouts, as a person uses it in Chromium and in Firefox."""
import json

import pytest
from layout_support import compile_text

from browser import chromium, firefox

MARKUP = '</template><img src=x onerror="alert(1)">'
SOURCE = "".join(f"struct list_{i} {{ char a; long list; char c[{i * 8 + 1}]; }};"
                 for i in range(20)) + """
struct list { long plain; };
typedef struct _typeobject { long size; } TypeObject;
typedef TypeObject Again;
struct worst { char a; long b; char c; long d; char e; long f; char g; long many[40]; };
struct counters { _Atomic long read, written; };
"""


@pytest.fixture(scope="module", params=[chromium, firefox])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture
def show(browser, tenure, tmp_path):
    def open_page(*inputs):
        binary = compile_text(tmp_path, "types.c", SOURCE)
        page = tenure("layout", *(inputs or [binary]), "--format=html", "--top=1").stdout
        (tmp_path / "page.html").write_text(page)
        browser.resize(1280, 700)
        browser.open(tmp_path / "page.html")
        return browser
    return open_page


def top_of(page, selector):
    return page.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().top")


@pytest.mark.parametrize("source", ["types.c", "types.o"])
def test_a_type_is_found_by_its_typedefs(show, source):
    page = show(source)
    for text in ["TypeObject", "again", "struct _typeobject"]:
        page.choose("input", text)
        assert page.texts("details[open] summary b") == ["_typeobject"]


def test_the_exact_match_comes_first_and_the_ranking_comes_back(show):
    page = show()
    ranking = page.texts("summary b")
    page.type("input", "list")
    assert page.texts("summary b")[:2] == ["list", "list_0"]
    assert page.texts("output") == ["21 of 24"]
    page.choose("input", "many")
    assert page.texts("summary b") == ["worst"]
    page.choose("input", "")
    assert page.texts("summary b") == ranking


def test_false_sharing_can_be_listed(show):
    page = show()
    assert "False sharing (1)" in page.evaluate("document.querySelector('select').textContent")
    page.choose("select", "sharing")
    assert page.texts("summary b") == ["counters"] and page.texts("mark") == ["false sharing"]
    assert "read and written can share" in page.texts(".advice")[0]


def test_the_overview_leads_to_each_type(show):
    page = show()
    assert page.texts("nav tbody tr:first-child td")[:4] == ["worst", "376", "28", "24"]
    name = page.texts("nav button")[-1]
    page.click("nav tbody tr:last-child button")
    assert page.texts("details[open] summary b") == ["worst", name]
    assert 0 < top_of(page, "summary:focus") < 650


def test_the_advice_is_above_the_map_and_the_table(show):
    page = show()
    assert top_of(page, ".advice") < top_of(page, ".map") < top_of(page, "main table")


def test_a_narrow_window_keeps_the_labels_readable(show):
    page = show()
    height = "document.querySelector('.map .field').getBoundingClientRect().height"
    wide = page.evaluate(height)
    page.resize(500, 700)
    assert page.evaluate(height) == pytest.approx(wide, abs=1) and wide > 10
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_dark_mode(tenure, tmp_path):
    page = tenure("layout", compile_text(tmp_path, "types.c", SOURCE), "--format=html").stdout
    (tmp_path / "page.html").write_text(page)
    (tmp_path / "profile").mkdir()
    with chromium(tmp_path / "profile") as browser:
        browser.open(tmp_path / "page.html")
        for scheme in ["light", "dark"]:
            browser.call("Emulation.setEmulatedMedia",
                         features=[{"name": "prefers-color-scheme", "value": scheme}])
            paper, box, ink = [sum(json.loads(f"[{colour[4:-1]}]")) for colour in browser.evaluate(
                "[getComputedStyle(document.body).backgroundColor, ...['.map rect', '.map .field']"
                ".map(part => getComputedStyle(document.querySelector(part)).fill)]")]
            assert min(paper, box) > ink + 300 if scheme == "light" else max(paper, box) < ink - 300


def test_variants_are_searched_and_names_stay_text(show, tmp_path):
    (tmp_path / "types.rs").write_text("enum Shape { Dot, Circle(f32) }")
    fields = [{"name": MARKUP, "offset": 0, "size": 1}]
    (tmp_path / "odd.json").write_text(json.dumps(
        {"types": [{"name": MARKUP, "size": 1, "align": 1, "fields": fields}]}))
    page = show("types.rs", "odd.json")
    for text, found in [("CIRCLE", ["Shape"]), ("onerror", [MARKUP]), ("nothing", [])]:
        page.choose("input", text)
        assert page.texts("summary b") == found
    assert page.evaluate("[document.images.length, document.querySelectorAll('.map').length,"
                         "performance.getEntriesByType('resource').length]") == [0, 2, 0]

"""The HTML report, as a person works through it in Chromium and in Firefox."""
import json
import re

import pytest

from browser import chromium, firefox
from projects import GROWING, HEADERS, check, copy_example, functions, leaking, record, write

MARKUP = "</script><img src=x onerror=document.title=1><!--"
ODD_NAME = "a <b>&'é {0}.c"
MIXED = {
    "local.c": HEADERS + "".join(leaking(f"local{i}") for i in range(40)),
    "remote.c": HEADERS + leaking("fetch") + leaking("push")
    + "void twice(char *p) { free(p); free(p); }\n"
    + "void *pair(void) { void *a = malloc(1), **b = malloc(8);\n"
    + "if (!b) return 0; *b = a; return b; }\n",
}
TWO_EXITS = HEADERS + leaking("f").replace("    free", "    if (rand()) return -2;\n    free")


@pytest.fixture(scope="module", params=[chromium, firefox])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture
def page(browser):
    browser.resize(1280, 700)
    yield browser
    browser.evaluate("localStorage.clear()")


def open_report(tenure, page, folder, *options, address=""):
    tenure("check", "--format=html", "-o", "report.html", ".", *options)
    page.open(folder / "report.html", address)


def current(page):
    [text] = page.texts("#findings [aria-current] .place")
    return text.split()[-1]


def listed(page):
    return [text.split()[-1] for text in page.texts("#findings .place")]


def can_be_seen(page, selector):
    """Whether the element's start is what lies at that point of the window."""
    return page.evaluate(f"""{{
        const node = document.querySelector({json.dumps(selector)}), [box] = node.getClientRects();
        return node.contains(document.elementFromPoint(box.left + 3, box.top + box.height / 2));
    }}""")


def test_it_steps_along_a_path(tenure, tmp_path, page):
    copy_example(tmp_path)
    first, second = check(tenure, ".", status=1)["findings"]
    open_report(tenure, page, tmp_path)
    visited = []
    for _ in range(len(first["notes"]) + 1):
        [where] = page.texts("#place")
        file, line = where.split(":")
        source = (tmp_path / file).read_text().splitlines()[int(line) - 1]
        assert page.texts(".row:has(mark)") == [line + source]
        visited.append(where)
        page.press("i" if page.texts("#into:enabled") else "ArrowRight")
    assert sorted(visited) == sorted(f"{n['file']}:{n['line']}" for n in first["notes"] + [first])
    assert page.evaluate("document.getElementById('next').disabled")
    page.click("#steps li:nth-child(2) a")
    page.press("ArrowLeft")
    assert page.texts("#place") == [visited[0]]
    page.press("j")
    assert page.texts("#headline") == ["leak " + second["message"].replace("`", "")]
    page.type("#filter", "track_parse leak")
    assert page.texts("#findings .kind") == ["leak"]
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0


def test_it_shows_markup_as_text(tenure, tmp_path, page):
    write(tmp_path, {ODD_NAME: f"{HEADERS}// {MARKUP} @@\n{leaking('f')}",
                     "bad.c": f"#error {MARKUP}\n"})
    open_report(tenure, page, tmp_path)
    assert f"2// {MARKUP} @@" in page.texts(".row")
    assert page.texts("#place")[0].startswith(ODD_NAME)
    page.click("#gaps summary")
    assert MARKUP in page.texts("#gaps pre")[0]
    assert page.evaluate("[document.title, document.images.length]") == ["tenure check", 0]


def test_a_report_without_findings(tenure, tmp_path, page):
    write(tmp_path, {"a.c": ""})
    open_report(tenure, page, tmp_path)
    assert page.texts("#summary") == ["0 findings in 1 file; 0 functions analysed, 0 skipped"]


def test_the_filter_counts_shows_its_first_match_and_is_kept(tenure, tmp_path, page):
    write(tmp_path, MIXED)
    open_report(tenure, page, tmp_path)
    assert (page.texts("#count"), current(page)) == (["43 findings"], "twice")
    page.press("/", *"remote.c never", "Enter")
    assert (page.texts("#count"), current(page)) == (["2 of 43 findings"], "fetch")
    page.press("ArrowDown", "j")
    page.open(tmp_path / "report.html", page.evaluate("location.hash"))
    assert (listed(page), current(page)) == (["fetch", "push"], "push")
    page.type("#filter", "zz")
    assert page.texts("#count, #notice, #headline") == ["0 of 43 findings",
                                                        "No finding matches the filter."]


def test_rank_and_tier_are_shown_and_filter(tenure, tmp_path, page):
    write(tmp_path, MIXED)
    open_report(tenure, page, tmp_path, "--minor")
    page.choose("#rank", "corrupts")
    assert (listed(page), page.texts(".tag")) == (["twice"], ["corrupts"])
    page.choose("#rank", "")
    page.choose("#tier", "minor")
    assert (current(page), page.texts(".tag")) == ("pair", ["after-failed-allocation", "minor"])


def test_an_address_names_the_same_fault_in_a_later_report(tenure, tmp_path, page):
    write(tmp_path, {"a.c": HEADERS + leaking("f") + leaking("g")})
    open_report(tenure, page, tmp_path)
    page.press("j", "ArrowRight")
    address = page.evaluate("location.hash")
    write(tmp_path, {"a.c": HEADERS + leaking("e") + leaking("f") + leaking("g")})
    open_report(tenure, page, tmp_path, address=address)
    assert current(page) == "g" and page.texts("#steps li:nth-child(2) [aria-current]")
    write(tmp_path, {"a.c": HEADERS + leaking("e") + leaking("f")})
    open_report(tenure, page, tmp_path, address=address)
    assert "not in this report" in page.texts("#notice")[0] and not page.texts("#headline")


def test_a_look_alike_inherits_neither_mark_nor_address(tenure, tmp_path, page):
    def blocks(*numbers):
        return {"a.c": HEADERS + "int f(int n) {\n" + "".join(
            f"{{ char *p = malloc(1); if (n == {i}) return -1; free(p); }}\n" for i in numbers)
            + "return 0;\n}\n"}

    write(tmp_path, blocks(1, 2))
    open_report(tenure, page, tmp_path)
    page.press(*"fjr")
    second = page.evaluate("location.hash")
    page.press("k")
    first = page.evaluate("location.hash")
    write(tmp_path, blocks(2))
    open_report(tenure, page, tmp_path, address=first)
    assert "not in this report" in page.texts("#notice")[0]
    open_report(tenure, page, tmp_path, address=second)
    assert page.texts("#verdicts [aria-pressed=true]") == ["Real"]


def test_marks_outlive_the_report_but_not_a_new_exit(tenure, tmp_path, page):
    rest = leaking("g") + leaking("h") + leaking("k")
    write(tmp_path, {"a.c": HEADERS + leaking("f") + rest})
    open_report(tenure, page, tmp_path)
    page.press(*"fjrjfjff")
    write(tmp_path, {"a.c": TWO_EXITS + rest})
    open_report(tenure, page, tmp_path)
    for mark, names in ("real", ["g"]), ("false", ["h"]), ("unmarked", ["f", "k"]):
        page.choose("#mark", mark)
        assert listed(page) == names


@pytest.mark.parametrize("has_baseline", [False, True])
def test_the_false_findings_are_saved_as_a_baseline(tenure, tmp_path, page, has_baseline):
    write(tmp_path, {"old.c": HEADERS + leaking("old") * has_baseline})
    record(tenure)
    write(tmp_path, {"a.c": TWO_EXITS})
    assert tenure("check", ".", "--write-baseline", "both.json").returncode == 0
    write(tmp_path, {"b.c": HEADERS + leaking("real")})
    open_report(tenure, page, tmp_path, *["--baseline=old.json"] * has_baseline)
    page.click("#false")
    saved = page.download("#save", "old.json" if has_baseline else "tenure-baseline.json")
    assert saved == (tmp_path / "both.json").read_text()
    write(tmp_path, {"saved.json": saved})
    assert functions(check(tenure, ".", "--baseline=saved.json", status=1)) == ["real"]


def test_each_exit_has_its_path(tenure, tmp_path, page):
    write(tmp_path, {"a.c": TWO_EXITS})
    open_report(tenure, page, tmp_path)
    assert "2 exits" in page.texts(".tag")
    page.choose("#path", "1")
    page.press(*["ArrowRight"] * 5)
    assert page.texts(".fault mark") == ["return -2"]


def test_the_affected_places_can_be_visited(tenure, tmp_path, page):
    write(tmp_path, GROWING)
    open_report(tenure, page, tmp_path, "--minor")
    page.press("/", *"use.c", "Enter")
    page.choose("#path", "1")
    page.press("ArrowRight")
    assert page.texts(".label[aria-current]")[0].startswith("2. in two")


def test_the_patch_is_shown(tenure, tmp_path, page):
    write(tmp_path, {"a.c": HEADERS + leaking("f").replace("-1;", f"-1; // {MARKUP}")})
    open_report(tenure, page, tmp_path, "--fix")
    assert "patch" in page.texts(".tag")
    page.click("#patch summary")
    assert "free(p);" in "".join(page.texts("#patch .added"))
    assert MARKUP in page.texts("#patch pre")[0] and can_be_seen(page, "mark")


def test_a_call_is_stepped_over_or_into(tenure, tmp_path, page):
    """The steps of a real report are given depths, so that the test holds for any analysis."""
    write(tmp_path, {"a.c": HEADERS + leaking("f")})
    tenure("check", "--format=html", "-o", "report.html", ".")
    text = (tmp_path / "report.html").read_text()
    [data] = re.findall(r'application/json">(.*)', text)
    report = json.loads(data)
    [path] = report["findings"][0]["paths"]
    path["steps"] = [{**path["steps"][0], "depth": depth, "message": f"step {i}"}
                     for i, depth in enumerate([0, 1, 2, 1, 0])]
    write(tmp_path, {"report.html": text.replace(data, json.dumps(report))})
    page.open(tmp_path / "report.html")
    for key, step in [("ArrowRight", 4), ("ArrowLeft", 0), ("i", 1), ("ArrowRight", 3),
                      ("i", 3), ("ArrowRight", 4)]:
        page.press(key)
        assert page.texts("#steps [aria-current]")[0].startswith(f"step {step}")


@pytest.mark.parametrize("width, height", [(1280, 700), (800, 600), (500, 400)])
def test_each_step_is_in_view(tenure, tmp_path, page, width, height):
    gap, far = "n++;\n" * 60, " " * 250
    write(tmp_path, {**MIXED, "a.c": f"{HEADERS}int f(int n, int m) {{\nchar *p = malloc(1);\n{gap}"
                     f"{far}free(p);\n{gap}if (m > 1)\nif (m > 2)\nif (m > 3)\n{far}return *p;\n"
                     "return 0; }\n"})
    page.resize(width, height)
    open_report(tenure, page, tmp_path)
    for _ in page.texts("#steps li"):
        assert all(can_be_seen(page, part) for part in ("mark", ".label[aria-current]", "#next"))
        assert height < 600 or can_be_seen(page, "#steps [aria-current]")
        page.click("#next")
    assert page.texts(".fault mark")[0].endswith("*p")
    page.press(*"j" * 30)
    assert can_be_seen(page, "#findings [aria-current] .kind")


def test_a_few_tabs_reach_the_next_step(tenure, tmp_path, page):
    write(tmp_path, MIXED)
    open_report(tenure, page, tmp_path)
    page.press("/", *["Tab"] * 4)
    assert page.evaluate("document.activeElement.id") == "next"

"""The forms of a report, and that source text stays text in each."""
import base64
import json
import re

import pytest

from projects import HEADERS, check, copy_example, leaking, write


def sarif_run(tenure, *arguments, **options):
    log = json.loads(tenure("check", "--format=sarif", *arguments, **options).stdout)
    assert log["version"] == "2.1.0"
    [run] = log["runs"]
    return run


def place(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def test_one_line_form(tenure, tmp_path):
    write(tmp_path, {"a.c": HEADERS + leaking("f")})
    result = tenure("check", "--format=line", "a.c")
    assert re.fullmatch(r"a\.c:4:15: error: [^\n]*`p`[^\n]* \[leak\]\n", result.stdout)
    assert result.stderr == "1 finding in 1 file; 1 function analysed, 0 skipped; " \
        "1 of 1 allocation followed\n"


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", "\r\n").encode(),
    lambda text: text.replace("\n", "\r").encode(),
    lambda text: text.encode("utf-8-sig"),
    lambda text: text.replace("    ", "\t").replace("\n", " \n").encode(),
    lambda text: text.replace("<stdlib.h>", "<stdlib.h> /* é */").encode("latin-1").rstrip(),
], ids=["crlf", "cr", "bom", "tabs", "latin-1"])
def test_a_file_as_people_save_it_reads_the_same(tenure, tmp_path, save):
    def seen():
        text = re.sub(r"(--> .*):\d+", r"\1", tenure("check", "a.c").stdout)
        return text, check(tenure, "a.c", status=1)["findings"][0]["fingerprint"]

    write(tmp_path, {"a.c": HEADERS + leaking("f")})
    plain = seen()
    write(tmp_path, {"a.c": save(HEADERS + leaking("f"))})
    assert seen() == plain


@pytest.mark.parametrize("form", ["text", "line", "json", "sarif", "html"])
def test_no_control_character_or_invalid_byte_gets_out(tenure, tmp_path, form):
    source = (HEADERS + leaking("f")).encode().replace(b"if (", b"/* \033[2J \xff */ if (")
    write(tmp_path, {"\033[31m\udcff.c": source})
    assert tenure("check", f"--format={form}", "-o", "out", ".").returncode == 1
    text = (tmp_path / "out").read_bytes().decode()
    assert "leak" in text and "\033" not in text


def test_sarif_has_the_path_and_the_rule(tenure, tmp_path):
    copy_example(tmp_path)
    run = sarif_run(tenure, ".")
    findings = check(tenure, ".", status=1)["findings"]
    assert len(run["results"]) == len(findings) == 2
    for result, finding in zip(run["results"], findings):
        assert result["ruleId"] == finding["kind"]
        assert result["ruleId"] in {rule["id"] for rule in run["tool"]["driver"]["rules"]}
        assert place(result["locations"][0]) == (finding["file"], finding["line"])
        steps = result["codeFlows"][0]["threadFlows"][0]["locations"]
        assert [place(step["location"]) for step in steps if step["importance"] != "essential"] == [
            (note["file"], note["line"]) for note in finding["notes"]]
    assert run["originalUriBaseIds"]["%SRCROOT%"]["uri"] == tmp_path.as_uri() + "/"
    assert run["invocations"][0]["executionSuccessful"]


def test_sarif_counts_characters_and_escapes_names(tenure, tmp_path):
    write(tmp_path, {"a b#é.c": HEADERS + leaking("f").replace("if (", "/*漢*/ if (")})
    [result] = sarif_run(tenure, ".")["results"]
    location = result["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"] == "a%20b%23%C3%A9.c"
    assert location["region"]["startColumn"] == len("    /*漢*/ if (fail) ") + 1


def test_sarif_counts_characters_after_a_mark_and_bad_bytes(tenure, tmp_path):
    text = "\ufeffvoid *malloc(unsigned long), free(void *); " + leaking("f").replace("\n", " ")
    write(tmp_path, {"a.c": text.replace("if (", "/*é😀@@*/ if (").encode().replace(b"@", b"\xe2")})
    [result] = sarif_run(tenure, ".")["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    start = text.index("return -1") + len("/*é😀@@*/ ")
    assert (region["startColumn"], region["endColumn"]) == (start, start + len("return -1"))


@pytest.mark.parametrize("folder, path", [("top", "."), ("top/src", "a.c"), ("top/doc", "../src"),
                                          (".", "top"), ("link", "a.c")])
def test_sarif_paths_start_at_the_top_of_the_repository(tenure, tmp_path, folder, path):
    write(tmp_path, {"top/src/a.c": HEADERS + leaking("f"), "top/.git/HEAD": "", "top/doc/a": ""})
    (tmp_path / "link").symlink_to("top/src")
    run = sarif_run(tenure, path, cwd=tmp_path / folder, env={"PWD": str(tmp_path / folder)})
    assert place(run["results"][0]["locations"][0]) == ("src/a.c", 4)
    assert run["originalUriBaseIds"]["%SRCROOT%"]["uri"] == (tmp_path / "top").as_uri() + "/"


def test_sarif_has_help_for_each_rule(tenure, tmp_path):
    write(tmp_path, {"a.c": ""})
    for rule in sarif_run(tenure, ".")["tool"]["driver"]["rules"]:
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert "Fixed:" in rule["help"]["text"] and "```c" in rule["help"]["markdown"]


def test_sarif_keeps_to_the_limits_and_says_so(tenure, tmp_path):
    exits = "".join(f"if (n == {i}) return;\n" for i in range(120))
    many = "".join(f"void f{i}(void) {{ malloc(1); }}\n" for i in range(25000))
    write(tmp_path, {"a.c": f"{HEADERS}void g(int n) {{ char *p = malloc(1);\n{exits}free(p); }}\n"
                     + many})
    result = tenure("check", "--format=sarif", "a.c")
    assert "the first 25000 of 25001 findings" in result.stderr
    [run] = json.loads(result.stdout)["runs"]
    assert len(run["results"]) == 25000
    assert "25001" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    first = run["results"][0]
    assert [*map(place, first["relatedLocations"])] == [("a.c", n) for n in range(4, 103)]
    assert re.search(r"also at \[a.c:4\]\(1\), .*\nnote: 20 more", first["message"]["text"])


def test_sarif_tells_of_what_was_not_analysed(tenure, tmp_path):
    write(tmp_path, {"a.c": "int f(void) { return absent; }\n"})
    [invocation] = sarif_run(tenure, ".")["invocations"]
    assert not invocation["executionSuccessful"]
    assert [n["level"] for n in invocation["toolExecutionNotifications"]] == ["error", "error"]


def test_fingerprints_survive_moved_lines_and_another_folder(tenure, tmp_path):
    write(tmp_path, {"one/a.c": HEADERS + leaking("f") + leaking("g"),
                     "two/a.c": HEADERS + "\n" + leaking("f").replace("    ", " ") + leaking("g")})
    one, two = ([f["fingerprint"] for f in check(tenure, ".", status=1, cwd=folder)["findings"]]
                for folder in (tmp_path / "one", tmp_path / "two"))
    assert one == two and len(set(one)) == 2


def test_a_patch_keeps_the_bytes_that_are_not_utf8(tenure, tmp_path):
    text = b'#include <stdio.h>\n#include <string.h>\nvoid f(void) { puts(strdup("caf\xe9")); }\n'
    write(tmp_path, {"a.c": HEADERS.encode() + text, "b.c": HEADERS + leaking("g")})
    latin, plain = check(tenure, "--fix", ".", status=1)["findings"]
    assert base64.b64decode(latin["patch_base64"]).count(b"caf\xe9") == 2
    assert "caf\ufffd" in latin["patch"] and "patch_base64" not in plain
    [change] = sarif_run(tenure, "--fix", "a.c")["results"][0]["fixes"][0]["artifactChanges"]
    inserted = [part["insertedContent"] for part in change["replacements"]]
    assert b"caf\xe9" in base64.b64decode(inserted[0]["binary"]) and "text" in inserted[1]

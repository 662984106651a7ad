"""`tenure model` lets a library's users be checked as if its source were there."""
import json
import shutil

from infer.judges import findings_in
from marks import INPUTS, marked_in, placed


def test_model_finds_what_the_source_finds(tenure, tmp_path):
    shutil.copytree(INPUTS / "shapes", tmp_path, dirs_exist_ok=True)
    marked = marked_in(tmp_path / "user.c")
    assert placed(findings_in(tenure, ["user.c", "shapes.c"])) == marked
    assert placed(findings_in(tenure, ["user.c"])) != marked
    result = tenure("model", "shapes.c", "-o", "shapes.model")
    assert (result.returncode, result.stderr) == (0, "9 of 9 functions modelled\n")
    (tmp_path / "tenure.ini").write_text("[tenure]\nversion = 1\nmodels = shapes.model\n")
    assert placed(findings_in(tenure, ["user.c"])) == marked


def test_nothing_is_written_from_a_part_of_a_library(tenure, tmp_path):
    (tmp_path / "good.c").write_text("void good(void) {}\n")
    (tmp_path / "bad.c").write_text("#include <nowhere.h>\n")
    assert tenure("model", "good.c", "bad.c", "-o", "a.model").returncode == 2
    assert "ends in .model" in tenure("model", "good.c", "-o", "bad.c").stderr
    assert sorted(file.name for file in tmp_path.iterdir()) == ["bad.c", "good.c"]


def test_one_file_is_checked_against_the_model_of_its_project(tenure, tmp_path):
    """The model stands in for the other files. It gives way to the file's own source, which may be
    newer, and leaves the shipped models alone."""
    files = {
        "linux/slab.h": "void *kmalloc(unsigned long, int); void kfree(void *);\n"
                        "char *name_new(void); char *own_name(void); void show(char *);\n",
        "slab.c": "static char heap[99]; void *kmalloc(unsigned long n, int f) { return heap; }\n"
                  "void kfree(void *p) {}\n",
        "names.c": "char *name_new(void) { return kmalloc(1, 0); } void show(char *s) { *s = 0; }",
        "user.c": "char *own_name(void) { return name_new(); }\n"
                  "void other(void) { show(name_new()); }\n"
                  "void own(void) { show(own_name()); }\n"
                  "void shipped(void) { show(kmalloc(1, 0)); }\n"}
    (tmp_path / "linux").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    flags = ["--", "-D__KERNEL__", "-include", "linux/slab.h"]

    def leaking(*options):
        result = tenure("check", "--format", "json", "user.c", *options, *flags)
        return {finding["function"] for finding in json.loads(result.stdout)["findings"]}

    assert tenure("model", ".", "-o", "all.model", *flags).returncode == 0
    assert "other" not in leaking()
    assert leaking("--model", "all.model") == {"other", "own", "shipped"}
    (tmp_path / "user.c").write_text(files["user.c"].replace("return name_new()", 'return "x"'))
    assert leaking("--model", "all.model") == {"other", "shipped"}
    result = tenure("check", "user.c", "--model", "none.model")
    assert result.returncode == 2 and "none.model" in result.stderr


def test_a_line_that_gives_way_to_its_source_has_matched(tenure, tmp_path):
    (tmp_path / "a.c").write_text("int first(char *text) { return *text; }\n")
    assert tenure("model", "a.c", "-o", "all.model").returncode == 0
    result = tenure("check", "--model", "all.model", "a.c")
    assert (result.returncode, result.stderr) == (0, "")

"""`tenure model` lets a library's users be checked as if its source were there."""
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

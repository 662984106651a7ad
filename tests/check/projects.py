"""Small projects for the tests of `tenure check` as a command."""
import json
import os
import shutil
import subprocess

from conftest import ROOT

HEADERS = "#include <stdlib.h>\n"

# `grow` loses the old block when `realloc` fails, and both of its callers suffer.
BUFFER = HEADERS + "struct buffer { char *bytes; };\nint grow(struct buffer *b);\n"
GROWING = {
    "grow.c": BUFFER + "int grow(struct buffer *b) {\nb->bytes = realloc(b->bytes, 64);\n"
    "return b->bytes ? 0 : -1;\n}\n",
    "use.c": BUFFER + "".join(
        f"int {name}(void) {{\nstruct buffer b = {{malloc(8)}};\nif (grow(&b) < 0) {{\n"
        "return -1;\n}\nfree(b.bytes);\nreturn 0;\n}\n" for name in ("one", "two")),
}


def leaking(name, variable="p"):
    """Five lines, with a leak on the third."""
    return (f"int {name}(int fail) {{\n"
            f"    char *{variable} = malloc(8);\n"
            f"    if (fail) return -1;\n"
            f"    free({variable}); return 0;\n"
            f"}}\n")


def write(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def write_database(folder, *names):
    entries = [{"directory": str(folder), "file": name, "arguments": ["cc", "-c", name]}
               for name in names]
    write(folder, {"compile_commands.json": json.dumps(entries)})


def copy_example(folder):
    shutil.copytree(ROOT / "examples" / "playlist", folder, dirs_exist_ok=True)


def check(tenure, *arguments, status, **options):
    result = tenure("check", "--format=json", *arguments, **options)
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def functions(report):
    return [finding["function"] for finding in report["findings"]]


def record(tenure, **options):
    assert tenure("check", ".", "--write-baseline", "old.json", **options).returncode == 0


def git(folder, *words, env=None):
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, **(env or {})}
    subprocess.run(["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *words],
                   cwd=folder, env=environment, check=True, capture_output=True)


def commit(folder):
    for words in (["init"], ["add", "."], ["commit", "-m", "change"]):
        git(folder, *words)

"""What the tests of `tenure layout` share."""
import json
import shutil
import subprocess
from pathlib import Path

import pytest

INPUTS = Path(__file__).resolve().parent / "inputs"
COMPILERS = ["gcc", "clang-19"]


def rustc_version():
    number = run("rustc", "--version").split()[1] if shutil.which("rustc") else "0.0"
    return tuple(map(int, number.split(".")[:2]))


def run(*command, **options):
    result = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


RUSTC = rustc_version()
needs_rustc = pytest.mark.skipif(RUSTC < (1, 95), reason="needs rustc 1.95 or newer")


def report(tenure, *arguments):
    result = tenure("layout", "--format", "json", *arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def types_of(tenure, *arguments):
    return {type["name"]: type for type in report(tenure, *arguments)["types"]}


def place(field):
    """An offset in bytes, or a bit-field's first bit and width."""
    if "bit_size" in field:
        return f"bit{field['bit_offset']}+{field['bit_size']}"
    return str(field["offset"])


def places(holder):
    """The named fields of a type or variant, as "a@0 b@bit8+3"."""
    return " ".join(f"{field['name']}@{place(field)}" for field in holder["fields"]
                    if field["name"] and not field["name"].startswith("("))


def facts(type):
    return type["size"], type["align"], places(type)


def compile_text(folder, name, text, *flags, compiler="gcc"):
    """Saves the source, and returns the object file."""
    source = folder / name
    source.write_text(text)
    output = source.with_suffix(".o")
    run(compiler, "-g", "-w", "-fno-eliminate-unused-debug-types", "-c", *flags, source, "-o",
        output)
    return output


def refused(result, *words):
    assert result.returncode == 2, result.stdout
    assert not result.stdout
    assert all(word in result.stderr for word in words), result.stderr

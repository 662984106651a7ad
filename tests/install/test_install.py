"""tenure as it is installed from a clone that is then deleted, and libtenure as others link it."""
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import BUILD, ROOT

USER = Path(__file__).parent / "inputs" / "user.c"

pytestmark = pytest.mark.skipif(
    "-fsanitize" in (BUILD / "compile_commands.json").read_text(),
    reason="these make a build of their own, so the plain run covers them")


def run(*command, status=0, cwd=None, **environment):
    result = subprocess.run(command, cwd=cwd, env={**os.environ, **environment},
                            capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    """A folder with an installed tree that has been moved, a package, and that package unpacked."""
    if not (ROOT / ".git").exists():
        pytest.skip("the source is not a git checkout")
    folder = tmp_path_factory.mktemp("shipped")
    clone = folder / "a clone"
    run("git", "clone", "--quiet", ROOT.as_uri(), clone)
    run("meson", "setup", "build", f"--prefix={folder}/prefix", "--buildtype=plain",
        "-Dtests=false", cwd=clone)
    run("meson", "install", "-C", "build", cwd=clone)
    package = run("packaging/deb.sh", "build", folder, cwd=clone).strip()
    run("dpkg-deb", "--extract", package, folder / "unpacked")
    shutil.rmtree(clone)
    (folder / "prefix").rename(folder / "moved")
    return folder


@pytest.fixture(params=["moved", "unpacked/usr"])
def prefix(shipped, request):
    return shipped / request.param


def test_every_command_runs(prefix, tmp_path):
    tool = prefix / "bin/tenure"
    shutil.copytree(ROOT / "examples/playlist", tmp_path / "playlist")
    assert "2 findings in 3 files" in run(tool, "check", "--no-cache", "playlist", status=1,
                                          cwd=tmp_path)
    assert "0 findings in 1 file" in run(tool, "check", "--no-cache", USER)
    assert run(tool, "run", "--", "echo", "on the heap") == "on the heap\n"
    assert "track" in run(tool, "layout", "--all", "playlist/track.c", cwd=tmp_path,
                          XDG_CACHE_HOME=str(tmp_path))


def test_linking_with_pkg_config(prefix, tmp_path):
    [description] = prefix.rglob("tenure.pc")
    flags = run("pkg-config", "--cflags", "--libs", description)
    run("cc", USER, *shlex.split(flags), "-o", tmp_path / "user")
    assert run(tmp_path / "user", LD_LIBRARY_PATH=str(description.parent.parent)) == "42\n"


def test_linking_with_cmake(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\nfind_package(tenure 0.1 REQUIRED)\n"
        + "".join(f'add_executable({name} "{USER}")\ntarget_link_libraries({name} tenure::{name})\n'
                  for name in ("tenure", "static")))
    run("cmake", "-GNinja", "-Bbuild", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    assert run(tmp_path / "build/tenure") == run(tmp_path / "build/static") == "42\n"


def test_package_depends_on_libclang_and_its_headers(shipped):
    [package] = shipped.glob("*.deb")
    needs = run("dpkg-deb", "--field", package, "Depends")
    assert re.search(r"libclang1-(\d+)\b.*libclang-common-\1-dev", needs)


def test_the_package_has_no_lintian_error(shipped):
    [package] = shipped.glob("*.deb")
    run("lintian", "--fail-on", "error", package)


def test_man_page_has_every_command_and_option(shipped):
    tool = shipped / "moved/bin/tenure"
    page = run("man", "--no-hyphenation", "--local-file", shipped / "moved/share/man/man1/tenure.1",
               LC_ALL="C")
    commands = re.findall(r"^  ([a-z]+) ", run(tool, "--help"), re.MULTILINE)
    assert "check" in commands
    for command in commands:
        assert f"tenure {command}" in page
        for option in re.findall(r"^ +(?:-., )?(--[a-z-]+)", run(tool, command, "--help"), re.M):
            assert option in page


@pytest.mark.parametrize("words, offered", [
    (["ch"], "check"), (["check", "--si"], "--since"), (["check", "--format", "s"], "sarif"),
    (["check", "--format", "=", "h"], "html"), (["check", "--", "-"], ""),
])
def test_completion(shipped, words, offered):
    script = ('. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _tenure "$1"; '
              'echo "${COMPREPLY[@]}"')
    assert run("bash", "-c", script, shipped / "moved/share/bash-completion/completions/tenure",
               shipped / "moved/bin/tenure", *words) == offered + "\n"


def test_libtenure_is_a_subproject_that_needs_nothing(tmp_path):
    (tmp_path / "subprojects").mkdir()
    (tmp_path / "subprojects/tenure").symlink_to(ROOT)
    (tmp_path / "meson.build").write_text(
        f"project('user', 'c')\nexecutable('user', '{USER}', dependencies: dependency('tenure'))\n")
    log = run("meson", "setup", "build", "--force-fallback-for=tenure", cwd=tmp_path,
              PKG_CONFIG_LIBDIR=os.devnull)
    assert "llvm" not in log.lower()
    run("ninja", "-C", "build", "user", cwd=tmp_path)
    assert run(tmp_path / "build/user") == "42\n"

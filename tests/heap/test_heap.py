"""The heap in whole programs, both linked in and preloaded."""
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
HEAP = sorted((ROOT / "lib/heap").glob("*.c"))
MIB = 1 << 20
SIZES = [32, 3000, 200_000, 400_000, 3 * MIB, 70 * MIB]


def run(*command, cwd=None, **variables):
    return subprocess.run([str(word) for word in command], env={**os.environ, **variables}, cwd=cwd,
                          capture_output=True, text=True, timeout=300)


def compile_c(*arguments, compiler="gcc", cwd=None):
    result = run(compiler, "-O1", "-g", "-w", "-fno-builtin", "-D_GNU_SOURCE", "-pthread",
                 "-DTN_ASSERT_INVARIANTS", "-I", ROOT / "include", *arguments, cwd=cwd)
    assert result.returncode == 0, result.stderr


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Builds an input once. The heap is compiled here, as the build folder's may be sanitized."""
    folder = tmp_path_factory.mktemp("heap")
    compile_c("-fPIC", "-c", *HEAP, cwd=folder)
    objects = sorted(folder.glob("*.o"))

    def build(name, *flags, linked=True):
        program = folder / "".join([name, *flags, "-linked" * linked])
        if not program.exists():
            compile_c(HERE / "inputs" / f"{name}.c", *flags, *["-DLINKED", *objects] * linked,
                      "-o", program)
        return program

    return build


@pytest.fixture(params=["linked", "preloaded"])
def on_heap(request, built, build_folder):
    def run_program(name, *arguments):
        if request.param == "linked":
            return run(built(name), *arguments)
        return run(built(name, linked=False), *arguments,
                   LD_PRELOAD=str(build_folder / "libtenure-malloc.so"))

    return run_program


def assert_rejected(result):
    assert result.returncode == -signal.SIGABRT, result
    assert result.stderr.startswith("tenure: ")
    assert f" {result.stdout.strip()}:" in result.stderr


@pytest.mark.parametrize("address", ["freed", "freed-elsewhere", "freed-and-overwritten",
                                     "freed-long-ago", "moved", "interior", "misaligned"])
def test_a_bad_address_in_the_heap_aborts_at_any_size(on_heap, address):
    for size in SIZES:
        for operation in ["free", "realloc", "free-in-thread"]:
            assert_rejected(on_heap("misuse", address, operation, size))


@pytest.mark.parametrize("address", ["stack", "global", "mapped", "low", "high"])
def test_an_address_from_elsewhere_aborts(on_heap, address):
    for operation in ["free", "realloc", "free-in-thread"]:
        assert_rejected(on_heap("misuse", address, operation, 32))


@pytest.mark.parametrize("size", SIZES)
def test_an_interior_address_is_traced_to_its_block(on_heap, size):
    result = on_heap("misuse", "interior", "free", size)
    offset = size // 32 * 16
    assert f"{offset} bytes into the block at {int(result.stdout, 16) - offset:#x}" in result.stderr


def test_two_threads_freeing_one_block_abort(on_heap):
    for _ in range(20):
        assert on_heap("hardships", "racing-frees").returncode == -signal.SIGABRT


@pytest.mark.parametrize("hardship", ["forks", "forks-beside-streams", "thread-exits",
                                      "address-limit", "forks-in-handler", "shrinks-at-limit",
                                      "sleeping-threads", "reused-buffer", "reused-aligned-chunks",
                                      "brief-threads"])
def test_it_survives(on_heap, hardship):
    result = on_heap("hardships", hardship)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("hardship", ["sparse-buffers", "sparse-huge-buffers",
                                      "reused-sparse-buffer"])
def test_barely_used_buffers_cost_little(on_heap, hardship):
    setting = Path("/sys/kernel/mm/transparent_hugepage/enabled")
    if setting.exists() and "[always]" in setting.read_text():
        pytest.skip("this system gives huge pages to every program")
    assert on_heap("hardships", hardship).returncode == 0


def test_it_starts_under_a_small_address_limit(built):
    result = run("sh", "-c", 'ulimit -v 8000; exec "$0" none', built("faults"))
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("smallest, largest, order", [
    (64, 64, "in-order"), (128, 128, "shuffled"), (16, 1024, "shuffled"), (16, 300_000, "shuffled"),
    (16, 4096, "elsewhere"), (MIB, 8 * MIB, "shuffled"), (64 * MIB, 64 * MIB, "in-order")])
def test_freed_memory_goes_back_at_once(built, smallest, largest, order):
    assert int(run(built("hardships"), "give-back", smallest, largest, order).stdout) <= 32 * MIB


def test_plugins_with_their_own_copies_load_and_unload(built):
    plugins = [built("plugin", "-shared", "-fPIC", f"-DCOPY={copy}") for copy in range(3)]
    result = run(built("host", linked=False), *plugins)
    assert (result.returncode, result.stderr) == (0, "")


def test_the_shared_library_loads_late(built, build_folder, tmp_path):
    library = build_folder / "lib" / "libtenure.so"
    sanitized = ["-fsanitize=address,undefined"] * ("__asan_" in run("nm", "-D", library).stdout)
    compile_c("-shared", "-fPIC", HERE / "inputs/plugin.c", library,
              f"-Wl,-rpath,{library.parent}", "-o", tmp_path / "plugin.so")
    result = run(built("host", *sanitized, linked=False), tmp_path / "plugin.so")
    assert (result.returncode, result.stderr) == (0, "")


def test_linking_the_library_leaves_malloc_alone(build_folder):
    for library in ["libtenure.so", "libtenure.a"]:
        listing = run("nm", "-g", "--defined-only", build_folder / "lib" / library).stdout.split()
        assert "tn_free" in listing
        assert not {"malloc", "free"} & set(listing)


def test_running_out_of_memory_aborts_with_the_size(built):
    result = run(built("faults"), "out-of-memory")
    assert result.returncode == -signal.SIGABRT
    assert result.stderr == f"tenure: out of memory: could not allocate {2**64 - 2} bytes\n"


@pytest.mark.parametrize("fault, asan_says, valgrind_says", [
    ("overflow", "heap-buffer-overflow", "0 bytes after a block of size 20"),
    ("use-after-free", "heap-use-after-free", "inside a block of size 20 free'd"),
    ("leak", "detected memory leaks", "definitely lost"),
    ("none", "", "")])
def test_memory_checkers_see_each_block(built, fault, asan_says, valgrind_says):
    checked = [(run(built("faults", "-fsanitize=address"), fault), asan_says),
               (run("valgrind", "-q", "--leak-check=full", built("faults"), fault), valgrind_says)]
    for result, expected in checked:
        assert expected in result.stderr
        assert bool(expected) == bool(result.stderr)


def test_frees_are_still_checked_under_a_sanitizer(built):
    for address in ["freed", "interior", "stack"]:
        assert_rejected(run(built("misuse", "-fsanitize=address"), address, "free", 64))


@pytest.mark.parametrize("compiler, flag, launcher", [
    ("gcc", "-fsanitize=thread", ["setarch", "-R"]),
    ("aarch64-linux-gnu-gcc", "-static", ["qemu-aarch64"])], ids=["tsan", "aarch64"])
def test_the_model_holds(tmp_path, compiler, flag, launcher):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    compile_c(flag, HERE / "model.c", *HEAP, "-o", tmp_path / "model", compiler=compiler)
    result = run(*launcher, tmp_path / "model", 7, 4000, TENURE_HEAP="own")
    assert (result.stdout, result.stderr) == ("agrees with the model\n", "")

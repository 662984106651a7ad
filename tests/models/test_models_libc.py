"""The models agree with the prototypes in the system's headers."""
import collections
import re
import subprocess
from pathlib import Path

import pytest

MODELS = Path(__file__).resolve().parents[2] / "models" / "libc"
HEADERS = """aio alloca arpa/inet assert ctype dirent dlfcn err errno error execinfo fcntl fenv
    fnmatch fts ftw getopt glob grp iconv ifaddrs inttypes langinfo libgen libintl locale malloc
    math mntent monetary mqueue net/if netdb netinet/ether nl_types poll pthread pty pwd regex sched
    search semaphore setjmp shadow signal spawn stdio stdio_ext stdlib string strings sys/epoll
    sys/eventfd sys/fanotify sys/file sys/inotify sys/ioctl sys/mman sys/mount sys/msg sys/random
    sys/resource sys/select sys/sem sys/sendfile sys/shm sys/signalfd sys/socket sys/stat sys/statfs
    sys/statvfs sys/swap sys/sysinfo sys/time sys/timerfd sys/times sys/uio sys/utsname sys/wait
    sys/xattr syslog termios threads time uchar ucontext unistd utime utmp utmpx wchar wctype
    wordexp""".split()
LINE = re.compile(r"([\w ]+) \((.*)\)( when \S+)?(?: -> (.+))?")
WRITES = ("mut", "out", "pair", "regrow", "into", "advance", "resize")
POINTER_RESULTS = ("own:memory", "own:file", "same", "from", "static", "stack")
# The vectors are constant; the buffers that they point to are written.
SCATTERING = {"readv", "preadv", "preadv2", "preadv64"}
# These take addresses that they do not follow, or handles that are no resources here.
OPAQUE = re.compile(r"m(un)?(map|lock)(64)?|m(protect|sync|remap|incore)|(posix_)?madvise|dl.*"
                    r"|shm(at|dt)|iconv_close|__assert.*")


def models():
    for path in sorted(MODELS.glob("*.model")):
        for line in path.read_text().splitlines():
            if line and not line.startswith(("#", "library ")):
                names, roles, test, result = LINE.fullmatch(line).groups()
                for name in names.split():
                    yield (name + (test or ""), roles.split(", ") if roles else [],
                           (result or "").split())


@pytest.fixture(scope="module")
def prototypes(tmp_path_factory):
    """For each function's name, the types of its result and of its parameters."""
    listing = tmp_path_factory.mktemp("headers") / "prototypes"
    subprocess.run(["gcc", "-D_GNU_SOURCE", "-fsyntax-only", "-aux-info", listing, "-xc", "-"],
                   input="".join(f"#include <{name}.h>\n" for name in HEADERS), text=True,
                   check=True)
    text = re.sub(r"[\w *]+\(\*\) \([^()]*\)", " callback", listing.read_text())
    return {name: (result, [] if parameters == "void" else parameters.split(", "))
            for result, name, parameters in re.findall(r"extern ([\w *]+?)(\w+) \((.*?)\);", text)}


def disagreements(name, roles, results, result_type, types):
    if len(roles) > len(types):
        yield "has too many parameters"
    for role, type_ in zip(roles + ["_"] * len(types), types):
        is_constant = type_.strip().startswith("const") and type_.count("*") == 1
        if role.startswith(WRITES) and is_constant and name not in SCATTERING:
            yield f"writes through {type_}"
        if role == "_" and "*" in type_ and "va_list" not in type_ and not OPAQUE.fullmatch(name):
            yield f"ignores {type_}"
        if role.startswith(WRITES) and type_ in ("int", "size_t"):
            yield f"follows {type_}"
    for result in results:
        if result.startswith(POINTER_RESULTS) and "*" not in result_type:
            yield f"returns {result_type}, not {result}"
        if result.startswith(("own:descriptor", "ok")) and "*" in result_type:
            yield f"returns {result_type}, not {result}"


def test_no_function_has_two_models():
    counts = collections.Counter(name for name, _, _ in models())
    assert [name for name, count in counts.items() if count > 1] == []


def test_every_family_can_be_made_and_released():
    words = [word.partition(":") for _, roles, results in models() for word in roles + results]
    made = {family for role, _, family in words
            if role in ("own", "out", "outs", "pair") and family}
    assert made == {family for role, _, family in words if role in ("drop", "clear")}


def test_roles_fit_the_prototypes(prototypes):
    declared = [model for model in models() if model[0] in prototypes]
    assert len(declared) > 900
    assert [f"{name} {problem}" for name, roles, results in declared
            for problem in disagreements(name, roles, results, *prototypes[name])] == []

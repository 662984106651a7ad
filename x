#!/bin/sh
# Builds, tests and runs tenure. On Debian it first installs the packages that are missing.
set -eu

root=$(cd "$(dirname "$0")" && pwd)
caller=$PWD
cd "$root"

usage() {
    cat <<END
Usage: ./x COMMAND

  build            build build/tenure and libtenure
  demo             check the small program in examples/playlist
  test [--sanitize] [PYTEST ARGUMENTS]
                   run every test; --sanitize uses a build with ASan and UBSan
  run ARGUMENTS    build, then run tenure in the current folder
  bench [NAME] [--json]
                   measure tenure beside its peers
  lint             formatter, linters, both compilers with -Werror, and tenure on itself
  format           format the C files
  deb              build a Debian package, and print its path
END
}

# need LIST...: installs what packages/LIST.txt names and the system lacks.
need() {
    # Elsewhere the packages have other names, and Meson says which library it misses.
    command -v dpkg-query >/dev/null || return 0
    wanted=$(for list; do cat "packages/$list.txt"; done | sed 's/#.*//' | sort -u)
    # shellcheck disable=SC2086,SC2016
    present=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' $wanted 2>/dev/null) || true
    missing=
    for package in $wanted; do
        printf '%s\n' "$present" | grep -qxF "installed $package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0

    if [ "$(id -u)" = 0 ]; then
        as_root=
    elif sudo -n true 2>/dev/null; then
        as_root=sudo
    else
        echo "x: some packages are missing. Install them, then run this again:" >&2
        echo "    sudo apt-get update && sudo apt-get install$missing" >&2
        exit 2
    fi
    echo "x: installing$missing" >&2
    $as_root apt-get -qq update >&2 || echo "x: going on with the package lists that are here" >&2
    # shellcheck disable=SC2086
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -y --no-install-recommends \
        -o DPkg::Lock::Timeout=300 -o Dpkg::Use-Pty=0 install $missing >/dev/null
}

# configure FOLDER [MESON OPTION...]: quiet unless it fails.
configure() {
    [ ! -f "$1/build.ninja" ] || return 0
    log=$(meson setup "$@" 2>&1) || {
        printf '%s\n' "$log" >&2
        exit 2
    }
}

# compile FOLDER: keeps standard output for what the user asked for.
compile() {
    # After a change to a meson.build, Ninja would print all that Meson says.
    ninja -C "$1" build.ninja >/dev/null 2>&1 || true
    if [ -t 2 ]; then ninja -C "$1" >&2; else ninja --quiet -C "$1" >&2; fi
}

build() {
    need build "$@"
    configure build
    compile build
}

# Lists the project's own files with these endings, without the inputs of tests.
own_files() {
    for ending; do
        find . \( -name inputs -o -name '.?*' -o -path './build*' \) -prune -o -name "*$ending" -print
    done
}

demo() {
    build
    echo "\$ tenure check examples/playlist"
    status=0
    build/tenure check examples/playlist || status=$?
    # The example has faults, so anything but "findings" means that something is wrong.
    [ "$status" = 1 ]
}

run_tests() {
    need build test
    folder=build
    if [ "${1:-}" = --sanitize ]; then
        shift
        folder=build-sanitize
        configure $folder -Db_sanitize=address,undefined -Doptimization=1 -Dwerror=true
    fi
    configure $folder
    compile $folder
    TENURE_BUILD=$root/$folder exec "$(command -v pytest-3 || echo pytest)" -q "$@"
}

# Runs every linter, so that one run shows all that there is to fix.
lint() {
    need build test lint
    status=0
    own_files .c .h | xargs clang-format-19 --dry-run --Werror || status=1
    own_files .sh .bash | xargs shellcheck x .ci/run || status=1
    own_files .py | xargs flake8 || status=1
    own_files .py | grep -v '^./tests/' | xargs mypy --strict || status=1
    python3 tools/include_cycles.py src lib include || status=1
    configure build -Dwerror=true
    meson configure build -Dwerror=true >/dev/null
    compile build
    CC=clang-19 configure build-clang -Dwerror=true -Doptimization=0 -Ddebug=false
    compile build-clang
    run-clang-tidy-19 -quiet -p build-clang "^$root/(src|lib|tests|examples)/" >&2 || status=1
    build/tenure check -p build src lib include || status=1
    return $status
}

command=${1:-help}
[ $# = 0 ] || shift
case $command in
build) build ;;
demo) demo ;;
test) run_tests "$@" ;;
run)
    build
    cd "$caller"
    exec "$root/build/tenure" "$@"
    ;;
bench)
    build bench
    exec python3 -m bench "$@"
    ;;
lint) lint ;;
format)
    need lint
    own_files .c .h | xargs clang-format-19 -i
    ;;
deb)
    need build deb
    configure build-deb --prefix=/usr -Dtests=false
    compile build-deb
    exec packaging/deb.sh build-deb build-deb
    ;;
help | -h | --help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac

# shellcheck shell=bash
# What every shell test sources. Tests start in the project's root, with $DIVERGE set.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

skip() {
    echo "SKIP: $*"
    exit 77
}

# expect_status N COMMAND...: leaves what the command printed in $scratch/out and $scratch/err.
expect_status() {
    local wanted=$1 status=0
    shift
    "$@" >"$scratch/out" 2>"$scratch/err" || status=$?
    [[ $status == "$wanted" ]] ||
        fail "$* exited with $status, not $wanted: $(cat "$scratch/out" "$scratch/err")"
}

# expect_text TEXT [FILE...]: by default, in what the last expect_status printed.
expect_text() {
    local text=$1
    shift
    (($#)) || set -- "$scratch/out" "$scratch/err"
    grep -qF -- "$text" "$@" || fail "no '$text' in: $(cat "$@")"
}

# need TOOL...: skips the test where one is missing.
need() {
    local tool
    for tool in "$@"; do
        command -v "$tool" >/dev/null || skip "$tool is not installed"
    done
}

# debian_llvm MAJOR: prints the path of Debian's libLLVM, or fails. A test must not ask diverge
# what is installed: a broken diverge would then get the test skipped.
debian_llvm() {
    compgen -G "/usr/lib/x86_64-linux-gnu/libLLVM.so.$1.[0-9]"
}

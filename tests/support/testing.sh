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

# plant_true LIBRARY COPY SYMBOL: in the copy, the function whose name starts so just returns true.
plant_true() {
    local address listing size
    address=0x$(nm -D --defined-only "$1" | awk -v name="$3" 'index($3, name) == 1 { print $1 }')
    listing=$(objdump -dFw --start-address="$address" --stop-address=$((address + 24)) "$1")
    # Whole instructions are replaced, so that the rest still decodes.
    size=$(awk -F '\t' 'NF == 3 && size < 6 { size += split($2, bytes, " ") } END { print size }' \
        <<<"$listing")
    mkdir -p "$(dirname "$2")"
    cp "$1" "$2"
    { printf '\xb8\x01\0\0\0\xc3' && printf '\x90%.0s' {1..15}; } | dd of="$2" bs=1 count="$size" \
        seek=$(($(grep -m1 -oP 'File Offset: \K\w+' <<<"$listing"))) conv=notrunc status=none
}

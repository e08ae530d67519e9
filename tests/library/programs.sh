# shellcheck shell=bash
# Each NAME.expected holds what the program does when it is built with the real libraries.
source tests/support/testing.sh

data=tests/library/data

# behaves_as_expected FILE NAME
behaves_as_expected() {
    local status=0
    "$DIVERGE" run "$1" >"$scratch/out" 2>"$scratch/err" || status=$?
    echo "status $status" >>"$scratch/out"
    diff "$data/$2.expected" "$scratch/out" >&2 || fail "$1 behaves otherwise: $(cat "$scratch/err")"
}

#!/usr/bin/env bash
# A real bug of LLVM, linked into a csmith program, comes down to 30 instructions.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
need csmith llc-22

[[ -x /usr/lib/llvm-22/bin/clang ]] || skip 'clang 22 is not installed'
folders=()
for folder in crashes ../shared/cases/families; do
    [[ ! -d $folder ]] || folders+=("$folder")
done
((${#folders[@]})) || skip 'there are no failing cases to link'

expect_status 0 scripts/bench-reduce --alone --count 1 --keep "$scratch/bench" "${folders[@]}"
results=("$scratch"/bench/*/diverge/repro.ll)
[[ -f ${results[0]} ]] || fail "nothing was reduced: $(cat "$scratch/out" "$scratch/err")"
for result in "${results[@]}"; do
    expect_status 1 "$DIVERGE" check --llvm 22 "$result"
    expect_status 1 "${result%.ll}.sh"
    if grep -E '\bundef\b|func_|crc32' "$result"; then
        fail "$result is not tidy"
    fi
done

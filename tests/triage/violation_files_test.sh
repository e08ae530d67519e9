#!/usr/bin/env bash
# What reduce writes for a violation of refinement, on bugs that LLVM 19 has and 22 has not.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
need opt-19 opt-22 FileCheck-19 FileCheck-22
cases=../shared/cases/refinement
[[ -d $cases ]] || skip "$cases is missing"

# run_test MAJOR FOLDER
run_test() {
    local line
    line=$(sed -n "s|%s|$2/test.ll|g; s/^; RUN: //p" "$2/test.ll")
    PATH=/usr/lib/llvm-$1/bin:$PATH bash -o pipefail -c "$line"
}

# One forbids a flag, and the other a whole body.
for name in fptrunc-fabs-keeps-ninf simplifycfg-speculates-chained-load; do
    bug=$scratch/$name
    expect_status 0 "$DIVERGE" reduce --jobs 1 --llvm 19 "$cases/$name.ll" -o "$bug"
    expect_text '; counterexample: target: ' "$bug/repro.ll"
    expect_text 'These commands show the bug' "$bug/report.md"
    expect_status 1 run_test 19 "$bug"
    expect_text 'excluded string found'
    expect_status 0 run_test 22 "$bug"
    expect_status 1 env DIVERGE="$DIVERGE" "$bug/repro.sh"
    expect_status 0 env DIVERGE="$DIVERGE" LLVM_BIN=/usr/lib/llvm-22/bin "$bug/repro.sh"
done

expect_status 125 env DIVERGE="$scratch/missing" "$bug/repro.sh"
expect_text 'this needs diverge'
# An opt whose output no installed LLVM reads.
mkdir "$scratch/bin"
# shellcheck disable=SC2016
printf '#!/bin/bash\nopt-22 "$@" && if [[ $* == *after.ll ]]; then echo novel >>"${@: -1}"; fi\n' \
    >"$scratch/bin/opt"
chmod +x "$scratch/bin/opt"
expect_status 125 env DIVERGE="$DIVERGE" LLVM_BIN="$scratch/bin" "$bug/repro.sh"
expect_text 'cannot read or judge'

# shellcheck disable=SC2016
sed -n '/^As a pair/,/^```$/p' "$bug/report.md" | sed '1,/^```llvm/d; $d' >"$scratch/pair.ll"
expect_status 1 "$DIVERGE" check "$scratch/pair.ll"
expect_status 2 "$DIVERGE" reduce "$scratch/pair.ll" -o "$scratch/pair"
expect_text 'holds @src and @tgt'

mkdir "$scratch/suite"
expect_status 0 "$DIVERGE" regress --add "$bug" "$scratch/suite"
expect_text '; llvm-19: wrong-code' "$scratch"/suite/*.ll
expect_status 0 "$DIVERGE" regress --llvm 19 "$scratch/suite"
expect_text '1 still failing'
sed -i 's/^; llvm-19: wrong-code/; llvm-19: agree/' "$scratch"/suite/*.ll
expect_status 1 "$DIVERGE" regress --llvm 19 "$scratch/suite"
expect_text 'regressed'

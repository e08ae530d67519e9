#!/usr/bin/env bash
# Blame where the interpreter cannot judge what the last pass left, on bugs of LLVM 22.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

# blames FILE PIPELINE PASS
blames() {
    sed "s/^; config: passes=[^ ]*/; config: passes=$2/" "crashes/$1.ll" >"$scratch/case.ll"
    if "$DIVERGE" check --llvm 22 "$scratch/case.ll" >/dev/null; then
        skip "this LLVM 22 no longer has the bug $1"
    fi
    expect_status 0 "$DIVERGE" reduce --jobs 1 --llvm 22 "$scratch/case.ll" -o "$scratch/$3"
    expect_text "In the middle end, in \`$3\`" "$scratch/$3/report.md"
}

blames phi/vectorizer-minnum-folded-tail loop-vectorize loop-vectorize
blames memory/attributor-invariant-private-copy 'attributor,function(dse)' attributor

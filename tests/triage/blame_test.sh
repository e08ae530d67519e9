#!/usr/bin/env bash
# Blame where the interpreter cannot judge what the last pass left, on bugs of LLVM 22.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
need opt-22 lli-22

behaviour() {
    lli-22 -O0 "$1" 2>&1 || echo "exit status $?"
}

fixed=()

# blames FILE PIPELINE PASS
blames() {
    sed "s/^; config: passes=[^ ]*/; config: passes=$2/" "crashes/$1.ll" >"$scratch/case.ll"
    # Only LLVM's own tools may say that the bug is gone: a broken oracle would say so too.
    read -ra flags < <(sed -n 's/^; config: .* flags=//p' "$scratch/case.ll" && echo)
    opt-22 "-passes=$2" "${flags[@]}" "$scratch/case.ll" -o "$scratch/case.bc"
    if [[ $(behaviour "$scratch/case.ll") == "$(behaviour "$scratch/case.bc")" ]]; then
        fixed+=("$1")
        return
    fi
    expect_status 0 "$DIVERGE" reduce --jobs 1 --llvm 22 "$scratch/case.ll" -o "$scratch/$3"
    expect_text "In the middle end, in \`$3\`" "$scratch/$3/report.md"
}

blames phi/vectorizer-minnum-folded-tail loop-vectorize loop-vectorize
blames memory/attributor-invariant-private-copy 'attributor,function(dse)' attributor
((${#fixed[@]} == 0)) || skip "this LLVM 22 no longer has: ${fixed[*]}"

#!/usr/bin/env bash
# Blame, repro.sh and test.ll on real bugs. With the argument "all", on every failing case.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

cases=../shared/cases
[[ -d $cases ]] || skip "no cases in $cases"
lit=/usr/lib/llvm-22/bin/lit
need /usr/lib/llvm-{19,22}/bin/{opt,llc,FileCheck} "$lit" cc
out="$scratch/a folder"

# versions FILE bad|good
versions() {
    sed -n "s/^; $2-llvm://p" "$1" | grep -owE '19|22' || true
}

# blames FILE PIPELINE PASS
blames() {
    local file=$cases/general/$1.ll
    sed "s/^; config: passes=[^ ]*/; config: passes=$2/" "$file" >"$scratch/longer.ll"
    expect_status 0 "$DIVERGE" reduce --jobs 1 --llvm "$(versions "$file" bad)" "$scratch/longer.ll" -o "$scratch/$1"
    expect_text "In the middle end, in \`$3\`" "$scratch/$1/report.md"
    grep -qE "^; config: passes=$3(<[^ ,]*>)? " "$scratch/$1/repro.ll" || fail "$1 is not down to $3"
}

# expect_answer VERSION STATUS: of repro.sh, from another folder, and of test.ll.
expect_answer() {
    local tools=/usr/lib/llvm-$1/bin
    (cd / && LLVM_BIN=$tools expect_status "$2" "$out/repro.sh")
    rm -rf "$scratch/lit"
    cp -r "$out" "$scratch/lit"
    cp tests/triage/data/lit.cfg "$scratch/lit"
    expect_status "$2" "$lit" -v "-Dtools=$tools" "$scratch/lit/test.ll"
}

reproduces() {
    local newest version
    newest=$(versions "$1" bad | tail -n 1)
    [[ $newest ]] || fail "$1 fails on neither LLVM 19 nor 22"
    echo "$1"
    rm -rf "$out"
    expect_status 0 "$DIVERGE" reduce --jobs 1 --llvm "$newest" "$1" -o "$out"
    expect_answer "$newest" 1
    for version in $(versions "$1" good); do
        expect_answer "$version" 0
    done
    expect_status 0 "$DIVERGE" regress --llvm "$newest" "$out"
    expect_text '1 reproducer, 1 still failing'
}

if [[ ${1-} == all ]]; then
    failures=0
    for file in "$cases"/{general,families}/*.ll; do
        [[ $(versions "$file" bad) ]] || continue
        (reproduces "$file") || failures=$((failures + 1))
    done
    ((failures == 0)) || fail "$failures cases"
    exit
fi

blames constraint-elim-coeff-overflow 'function(sroa,early-cse,constraint-elimination,adce),globaldce' constraint-elimination
blames scev-phi-shift-div-zero 'function(sroa,loop(indvars),instsimplify,dce)' indvars
blames vectorcombine-cmp-operand-swap 'function(sroa,vector-combine,dce),default<O1>' vector-combine
blames instcombine-select-masked-load 'default<O2>' instcombine
reproduces "$cases/general/instcombine-select-masked-load.ll"
reproduces "$cases/families/statepoint-pad-register-fastalloc.ll"
reproduces "$cases/families/rs4gc-va-arg-ref.ll"
LLVM_BIN=$scratch expect_status 125 "$out/repro.sh"

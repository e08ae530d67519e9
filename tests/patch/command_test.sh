#!/usr/bin/env bash
# diverge patch, on copies of LLVM 22 in which one safety check always says yes.
source tests/campaign/campaigns.sh
need nm objdump git opt-22 llc-22 FileCheck-22
stock=$(debian_llvm 22) || skip "LLVM 22 is not installed"
data=$PWD/tests/patch/data
new=$scratch/new/libLLVM.so.22.1
plant_true "$stock" "$new" _ZN4llvm13impliesPoisonE

# patch STATUS FOLDER ARGUMENT...
patch() {
    expect_status "$1" "$DIVERGE" patch -o "$scratch/$2" --jobs 1 --seed 1 --baseline "$stock" \
        --llvm "$new" "${@:3}"
}

# completes TEST FOLDER TOOL...: with the missing test, TEST passes on the baseline alone.
completes() {
    cat "$1" "$scratch/$2"/findings/*/missing-test.ll >"$scratch/whole.ll"
    "${@:3}" <"$scratch/whole.ll" >"$scratch/stock"
    FileCheck-22 "$scratch/whole.ll" <"$scratch/stock" || fail "the baseline fails it"
    LD_LIBRARY_PATH=$(dirname "$new") "${@:3}" <"$scratch/whole.ll" >"$scratch/patched"
    ! FileCheck-22 "$scratch/whole.ll" <"$scratch/patched" 2>/dev/null || fail "the patch passes it"
}

expect_status 2 "$DIVERGE" patch -o "$scratch/none" "$data/unrelated.ll"
expect_text "--baseline OLD"
patch 2 none "$scratch/absent.ll"
expect_text absent.ll
sed 's/passes=dce/passes=no-such-pass/' "$data/unrelated.ll" >"$scratch/misspelt.ll"
patch 2 none "$scratch/misspelt.ll"
expect_text no-such-pass
[[ ! -e $scratch/none ]] || fail "it started without anything to run"

# --since finds the test, which passes, and a mutant of it does not.
mkdir -p "$scratch/checkout/llvm/test"
cd "$scratch/checkout"
git init -q
git -c user.name=test -c user.email=test@example.org commit -q --allow-empty -m base
cp "$data/logical-and.ll" llvm/test
patch 1 found --since HEAD --fail-fast --time 3m
expect_text "that the baseline gets right"
expect_text "to append to $PWD/llvm/test/logical-and.ll"
expect_text "The change breaks" "$scratch/found/summary.md"
expect "$scratch/found" 'all(.findings[]; .new) and
    any(.findings[]; .reduced and (.title | contains("instcombine")))'
repro=$scratch/found/$(query "$scratch/found" 'first(.findings[] | select(.reduced)).path')
expect_status 1 "$DIVERGE" check --llvm "$new" "$repro"
expect_status 0 "$DIVERGE" check --llvm "$stock" "$repro"
completes "$data/logical-and.ll" found opt-22 -passes=instcombine -S

patch 3 far "$data/unrelated.ll" --time 3s
expect_text "The change was never reached"
printf '; RUN: opt -passes=dce -S %%s\ndeclare void @f()\n' >"$scratch/empty.ll"
patch 3 empty "$scratch/empty.ll" --time 3m
expect_text "no function of the tests could be run"

# Once the change is mended, its old findings no longer count. A bug of both is not the patch's.
expect_status 3 "$DIVERGE" patch -o "$scratch/found" --jobs 1 --llvm "$stock" --baseline "$stock" \
    "$data/logical-and.ll" "$data/../../../crashes/arith/early-cse-keeps-range.ll"
expect_text "the two builds have the same code"
expect_text "Fixed since an earlier run: "

# Taking the fault out changes results, and breaks nothing.
for seconds in 3 10 30 90; do # A busy machine needs longer to start.
    ! "$DIVERGE" patch -o "$scratch/mended" --jobs 1 --llvm "$stock" --baseline "$new" \
        --time $seconds "$data/logical-and.ll" >"$scratch/out" 2>"$scratch/err" || break
done
expect_text "Nothing was found"

# The code generator. Its test needs no driver.
plant_true "$stock" "$new" _ZNK4llvm12SelectionDAG16isKnownNeverZeroE
patch 1 back-end "$data/count-zeros.ll" --fail-fast --time 3m
completes "$data/count-zeros.ll" back-end llc-22 -mtriple=x86_64-unknown-linux-gnu
! grep -q printf "$scratch/whole.ll" || fail "the test has a driver: $(cat "$scratch/whole.ll")"

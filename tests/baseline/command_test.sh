# shellcheck shell=bash
# check and reduce, with Debian's LLVM 19 and 22 as each other's baseline.
source tests/support/testing.sh
need jq
older=$(debian_llvm 19) || skip "LLVM 19 is not installed"
newer=$(debian_llvm 22) || skip "LLVM 22 is not installed"

# answers STATUS FILTER LLVM BASELINE ARGUMENT...: the jq filter holds for each file.
answers() {
    expect_status "$1" "$DIVERGE" check --json --llvm "$3" --baseline "$4" "${@:5}"
    jq -es "length > 0 and all($2)" "$scratch/out" >/dev/null || fail "not $2: $(<"$scratch/out")"
}
new='.new == true and .baseline.verdict == "agree"'
old='.new == false and .baseline.finding == "old"'

only_22=(crashes/arith/{slp-tiny-tree-crash,fmod-of-nan,vector-combine-odd-bitcast}.ll)
only_19=(crashes/arith/{llround-half-crash,memchr-of-negative-byte}.ll)
both=crashes/arith/div-fix-odd-vector-crash.ll
answers 1 "$new" "$newer" "$older" "${only_22[@]}"
answers 1 "$new" "$older" "$newer" "${only_19[@]}"
answers 0 '.new == false and .verdict == "agree"' "$newer" "$older" "${only_19[@]}"
answers 0 "$old" "$newer" "$older" "$both"
answers 0 "$old and .baseline.verdict == .verdict" "$newer" "$newer" "${only_22[@]}"
expect_status 0 "$DIVERGE" check --llvm "$newer" --baseline "$older" "$both"
expect_text "old: the baseline fails too (compiler-crash"

# An old finding names the function that its driver called.
echo 'define float @wide(i256 %x) { %f = sitofp i256 %x to float ret float %f }' >"$scratch/wide.ll"
answers 0 "$old and .function == \"wide\"" "$newer" "$older" "$scratch/wide.ll" --passes none

# A pass, a parameter or an option that the baseline lacks is left out, and decides nothing.
lacking=(--passes 'drop-unnecessary-assumes,instcombine')
answers 1 "$new and (.baseline.reason | contains(\"without drop-unnecessary-assumes,\"))" \
    "$newer" "$older" crashes/arith/fmod-of-nan.ll "${lacking[@]}"
answers 0 "$old" "$newer" "$older" "$both" --passes drop-unnecessary-assumes
answers 0 "$old" "$newer" "$older" "$both" --passes 'scalarizer<min-bits=4096>'
answers 0 "$old" "$newer" "$older" "$both" --flag -enable-early-exit-vectorization

# Newer syntax is respelled. Where that cannot be done, the baseline has not been tested.
with_line() { { cat "$1" && echo "$2"; } >"$scratch/$3"; }
with_line "${only_22[0]}" 'declare void @keeps(ptr captures(none))' respelled.ll
answers 1 "$new" "$newer" "$older" "$scratch/respelled.ll"
with_line "${only_22[0]}" 'define i64 @f(ptr %p) { %a = ptrtoaddr ptr %p to i64 ret i64 %a }' later.ll
answers 3 '.new == false and .baseline.finding == "undecided"' "$newer" "$older" "$scratch/later.ll"

# Under the first RUN line both crash, which must not end the search.
{
    echo '; RUN: opt -passes=no-op-module %s | llc'
    echo '; RUN: opt -passes="globaldce,function(instcombine)" %s | llc'
    grep -v '^;' crashes/arith/fmod-of-nan.ll
    echo 'define internal <3 x i32> @unused(<3 x i32> %a, <3 x i32> %b) {'
    echo '  %r = call <3 x i32> @llvm.sdiv.fix.v3i32(<3 x i32> %a, <3 x i32> %b, i32 31)'
    echo '  ret <3 x i32> %r'
    echo '}'
} >"$scratch/behind.ll"
expect_status 1 "$DIVERGE" check --llvm "$newer" "$scratch/behind.ll"
expect_text compiler-crash
answers 1 "$new and .verdict == \"wrong-code\"" "$newer" "$older" "$scratch/behind.ll"

for broken in "$DIVERGE" "$scratch/missing.so" "$scratch" 3 19.0.99; do
    expect_status 2 "$DIVERGE" check --baseline "$broken" "$both"
    expect_text "the baseline cannot be used"
    [[ ! -s $scratch/out ]] || fail "a verdict with the baseline $broken"
done
expect_status 2 "$DIVERGE" check --baseline '' "$both"

reduce() { "$DIVERGE" reduce -q -j1 --llvm "$newer" --baseline "$older" -o "$scratch/bug" "$@"; }
expect_status 3 reduce "$both"
expect_text "the baseline fails too"
[[ ! -e $scratch/bug ]] || fail "an old finding was reduced"
expect_status 0 reduce crashes/arith/fmod-of-nan.ll
for file in report.md repro.sh; do
    expect_text "The baseline is LLVM 19" "$scratch/bug/$file"
    expect_text "new: the baseline gets it right" "$scratch/bug/$file"
done
answers 1 "$new" "$newer" "$older" "$scratch/bug/repro.ll"

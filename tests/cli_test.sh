# shellcheck shell=bash
# What every command shares: help, usage errors and the choice of LLVM.
source tests/support/testing.sh

expect_status 0 "$DIVERGE" --help
mapfile -t commands < <(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' "$scratch/out")
((${#commands[@]} >= 10)) || fail "the help lists only ${commands[*]}"
for command in "${commands[@]}"; do
    expect_status 0 "$DIVERGE" "$command" --help
    expect_text "diverge $command"
    expect_text --llvm
    expect_status 2 "$DIVERGE" "$command" --no-such-option
    expect_text --no-such-option
    expect_status 2 "$DIVERGE" "$command"
done
expect_status 2 "$DIVERGE" fzz
expect_text "unknown command 'fzz'"
expect_status 2 "$DIVERGE" fuzz -o "$scratch/campaign" --time 10x
expect_text "not '10x'"
expect_status 2 "$DIVERGE" gen -o "$scratch/cases" --family phy
expect_text "unknown family 'phy'"

echo 'define i32 @main() { ret i32 7 }' >"$scratch/seven.ll"
"$DIVERGE" --version >"$scratch/version"
while read -r _ major path; do
    expect_status 7 "$DIVERGE" run --llvm "$major" "$scratch/seven.ll"
    expect_status 7 "$DIVERGE" --llvm "$path" run "$scratch/seven.ll"
    expect_status 2 "$DIVERGE" run --llvm "$major.99.1" "$scratch/seven.ll"
    expect_text "LLVM $major.99.1 is not installed: $path is LLVM $major."
    full=$({ "$DIVERGE" run --llvm "$major.99" "$scratch/seven.ll" 2>&1 || true; } |
        grep -oP 'is LLVM \K\d+\.\d+\.\d+')
    expect_status 7 "$DIVERGE" run --llvm "$full" "$scratch/seven.ll"
done < <(grep '^LLVM' "$scratch/version")
expect_text LLVM "$scratch/version"

expect_status 2 "$DIVERGE" run --llvm 14 "$scratch/seven.ll"
expect_text "LLVM 14 is not supported"
expect_text "apt-get install libllvm"
expect_status 2 "$DIVERGE" run --llvm "$scratch/libLLVM.so" "$scratch/seven.ll"
expect_text "$scratch/libLLVM.so"
echo 'void LLVMGetVersion(int *a, int *b, int *c) { *a = 17; *b = *c = 0; }' |
    cc -shared -x c - -o "$scratch/libLLVM.so"
expect_status 2 "$DIVERGE" run --llvm "$scratch/libLLVM.so" "$scratch/seven.ll"
expect_text "is LLVM 17.0.0"

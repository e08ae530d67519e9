#!/usr/bin/env bash
# `diverge run` on what compilers emit, and on bad input.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

cat >"$scratch/poison.ll" <<'END'
define i32 @main() {
  %sum = add nsw i32 2147483647, 1
  ret i32 %sum
}
END
expect_status 125 "$DIVERGE" run "$scratch/poison.ll"
expect_text 'undefined: the exit status depends on poison'
expect_text 'in @main: ret i32 %sum'
expect_text 'from @main: %sum = add nsw'
expect_status 125 "$DIVERGE" run --steps 1 "$scratch/poison.ll"
expect_text too-long

# A wide phi, whose entries are not in the order of its predecessors.
{
    printf 'define i32 @main() {\n  br label %%b0\n'
    for i in {0..99}; do
        printf 'b%d:\n  br i1 %d, label %%out, label %%b%d\n' "$i" $((i == 71)) $((i + 1))
    done
    printf 'b100:\n  br label %%out\nout:\n  %%r = phi i32 [0, %%b100]'
    for i in {99..0}; do
        printf ', [%d, %%b%d]' $((i + 3)) "$i"
    done
    printf '\n  ret i32 %%r\n}\n'
} >"$scratch/wide.ll"
expect_status 74 "$DIVERGE" run "$scratch/wide.ll"

printf '\ndefine nonsense\n' >"$scratch/bad.ll"
expect_status 2 "$DIVERGE" run "$scratch/bad.ll"
expect_text bad.ll:2
printf 'define i32 @main() {\n  %%a = add i32 %%a, 1\n  ret i32 %%a\n}\n' >"$scratch/bad.ll"
expect_status 2 "$DIVERGE" run "$scratch/bad.ll"
expect_text 'does not verify'
expect_status 2 "$DIVERGE" run "$scratch/missing.ll"
expect_text missing.ll

# The newest library reads what any clang writes.
clang=$(command -v clang-22 || command -v clang-19) || skip "clang is not installed"
for source in tests/interpreter/data/{library.c,overlap.c,exceptions.cpp}; do
    "$clang" -w "$source" -o "$scratch/native" -lstdc++ -lm
    status=0
    "$scratch/native" >"$scratch/expected" || status=$?
    for level in -O0 -O1 -O2 -O3; do
        "$clang" -w -g "$level" -S -emit-llvm "$source" -o "$scratch/program.ll"
        expect_status "$status" "$DIVERGE" run "$scratch/program.ll"
        diff "$scratch/expected" "$scratch/out" || fail "$source prints something else at $level"
    done
    # Debug information must reach LLVM whole.
    "$clang" -w -g -S -emit-llvm "$source" -o "$scratch/program.ll"
    expect_status 0 "$DIVERGE" check --passes 'default<O2>' "$scratch/program.ll"
done

expect_status 0 env DIVERGE="$DIVERGE" scripts/check-csmith 2 3
expect_text '4 match gcc'

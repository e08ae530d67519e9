#!/usr/bin/env bash
# The contract of `diverge check`.
# shellcheck source=tests/support/testing.sh
. tests/support/testing.sh

data=tests/oracles/data
save() { printf '%s\n' "${@:2}" >"$scratch/$1"; }

save undefined.ll 'define i32 @main() {' '  %q = udiv i32 1, 0' '  ret i32 %q' '}'
save mismatch.ll '; expect-verifier: reject nothing' 'define void @f() { ret void }'
save garbage.ll 'define i32 @main() {' '  %x = frobnicate i32 1' '}'
save unverified.ll 'define i32 @main() {' '  %a = add i32 1, 1' '  %b = add i32 %b, 1' 'ret i32 0 }'
save library.ll 'define i32 @twice(i32 %x) {' '  %y = shl i32 %x, 1' '  ret i32 %y' '}'
: >"$scratch/empty.ll"
printf 'BC\xc0\xde\x35\x14\x00\x00\x05\x00' >"$scratch/cut.bc"

# Exit statuses, and how they rank.
expect_status 0 "$DIVERGE" check $data
samples=(tests/oracles/data/*.ll)
expect_text "${#samples[@]} files: ${#samples[@]} agree"
expect_status 3 "$DIVERGE" check $data/scalars.ll "$scratch/undefined.ll"
expect_status 1 "$DIVERGE" check "$scratch"/{undefined,mismatch}.ll
expect_status 2 "$DIVERGE" check --json "$scratch"/{mismatch,garbage,undefined}.ll
[[ $(grep -o '"verdict": "[a-z-]*"' "$scratch/out" | cut -d'"' -f4 | xargs) == \
    'verifier-mismatch invalid-input undefined' ]] || fail "JSON lines: $(<"$scratch/out")"
expect_text "{\"file\": \"$scratch/garbage.ll\""

# Standard input, gzip, and a module without main.
gzip -c $data/moving.ll | expect_status 0 "$DIVERGE" check -
expect_status 0 "$DIVERGE" check "$scratch/library.ll"

# Bad input names the file, and the line where there is one.
for place in garbage.ll:2: unverified.ll:3: empty.ll: cut.bc: missing.ll:; do
    expect_status 2 "$DIVERGE" check "$scratch/${place%%:*}"
    expect_text invalid-input
    expect_text "  $scratch/$place"
done

# With debug information LLVM's parser aborts on a module that does not verify.
cat "$scratch/unverified.ll" - >"$scratch/fatal.ll" <<'IR'
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
IR
expect_status 2 "$DIVERGE" check "$scratch/fatal.ll"
expect_text "$scratch/fatal.ll:3:"

# Programs that never end.
save recursion.ll 'define i32 @main() {' '  %r = call i32 @main()' '  ret i32 %r' '}'
save huge.ll 'define i32 @main() {' '  %p = alloca i8, i64 99999999999' \
    '  store volatile i8 0, ptr %p' '  ret i32 0' '}'
for name in recursion huge; do
    expect_status 3 "$DIVERGE" check "$scratch/$name.ll"
    expect_text too-long
done

# Options replace the same keys of the file's line, and leave the others.
cat - $data/scalars.ll >"$scratch/configured.ll" <<<'; config: passes=sroa codegen=O1'
expect_status 0 "$DIVERGE" check --json --codegen O3 --flag -fast-isel "$scratch/configured.ll"
expect_text '"passes=sroa codegen=O3 cpu=x86-64 flags=-fast-isel"'

# Mistakes in a configuration, wherever it comes from and however far the case gets.
for mistake in --passes=gvm --cpu=haswel --features=+avx9 --flag=-fast-isle --codegen=O7; do
    expect_status 2 "$DIVERGE" check "$mistake" $data/scalars.ll
    expect_text "${mistake#*=}" "$scratch/err"
done
for name in undefined library; do
    cat - "$scratch/$name.ll" >"$scratch/mistyped.ll" <<<'; config: passes=gvm'
    expect_status 2 "$DIVERGE" check "$scratch/mistyped.ll"
    expect_text gvm
done
expect_status 2 "$DIVERGE" check

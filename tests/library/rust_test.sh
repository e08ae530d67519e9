#!/usr/bin/env bash
# Rust programs, with the standard library of the installed rustc.
source tests/library/programs.sh
need rustc

major=$(rustc -vV | sed -n 's/^LLVM version: \([0-9]*\).*/\1/p')
((major >= 19 && major <= 22)) || skip "rustc has LLVM $major, and this test needs 19 to 22"

behaves_as_expected "$data/collections.rs" collections.rs

cat >"$scratch/sum.rs" <<'END'
fn main() {
    let sum = std::hint::black_box(250u8) + 10;
    std::process::exit(sum.into());
}
END
expect_status 4 "$DIVERGE" run "$scratch/sum.rs"
expect_status 134 "$DIVERGE" run "$scratch/sum.rs" --rustflags '-g -C overflow-checks -C panic=abort'
expect_status 0 "$DIVERGE" check "$scratch/sum.rs" --rustflags '-C overflow-checks' --passes O1

# rustc would not emit so small a function unasked.
echo 'pub fn mean(a: u32, b: u32) -> u32 { (a & b) + ((a ^ b) >> 1) }' >"$scratch/mean.rs"
expect_status 0 "$DIVERGE" check "$scratch/mean.rs" --passes O2 --llvm rustc

echo 'fn main() { absent() }' >"$scratch/wrong.rs"
expect_status 2 "$DIVERGE" check "$scratch/wrong.rs"
expect_text 'wrong.rs:1:13: error'

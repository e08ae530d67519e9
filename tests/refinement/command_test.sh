#!/usr/bin/env bash
# `check` on a pair of files, and on a file with @src and @tgt.
# shellcheck source=tests/support/testing.sh
. tests/support/testing.sh
need jq

# write FILE NAME FLAGS: appends a function that doubles a byte.
write() {
    cat >>"$scratch/$1" <<EOF
define i8 @$2(i8 %x) {
  %twice = shl $3 i8 %x, 1
  ret i8 %twice
}
EOF
}
write plain.ll double ''
write flagged.ll double nuw
write other.ll triple ''
write pair.ll src ''
write pair.ll tgt nuw

expect_status 1 "$DIVERGE" check "$scratch/plain.ll" --after "$scratch/flagged.ll"
expect_text wrong-code
expect_text 'target: returns i8 poison'
expect_text 'begins at: %twice = shl nuw i8 %x, 1'

expect_status 0 "$DIVERGE" check "$scratch/flagged.ll" --after "$scratch/plain.ll"
expect_text '257 inputs tried, which is all that there are'

expect_status 1 "$DIVERGE" check --json "$scratch/pair.ll"
jq -e '.verdict == "wrong-code" and (.counterexample | .violation == "poison" and
       .function == "src" and (.arguments[0] | startswith("i8 %x = -")))' "$scratch/out" \
    >/dev/null || fail "$(cat "$scratch/out")"

# An `agree` that is not about the transformation says so.
expect_status 0 "$DIVERGE" check --passes none --codegen O0 "$scratch/pair.ll"
expect_text '@src was not compared with @tgt'
write misspelt.ll src ''
write misspelt.ll target nuw
expect_status 0 "$DIVERGE" check "$scratch/misspelt.ll"
expect_text 'there is no @tgt to compare @src with'
write one-short.ll tgt ''
write one-short.ll src nuw
write one-short.ll src2 ''
expect_status 0 "$DIVERGE" check "$scratch/one-short.ll"
expect_text 'there is no @tgt2 to compare @src2 with'

# Nothing to compare is no agreement.
expect_status 3 "$DIVERGE" check "$scratch/plain.ll" --after "$scratch/other.ll"
expect_text 'no function in common'
expect_status 2 "$DIVERGE" check "$scratch/plain.ll" --after "$scratch/absent.ll"
expect_text absent.ll
echo 'define i8 @double(' >"$scratch/cut.ll"
expect_status 2 "$DIVERGE" check "$scratch/plain.ll" --after "$scratch/cut.ll"
expect_text cut.ll

sed 's/i8/i64/g' "$scratch/plain.ll" >"$scratch/wide.ll"
expect_status 0 "$DIVERGE" check --inputs 500 "$scratch/wide.ll" --after "$scratch/wide.ll"
expect_text '500 inputs tried, which is not all that there are'

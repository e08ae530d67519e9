#!/usr/bin/env bash
# Options for front ends, and what a file with no configuration is checked under.
source tests/support/testing.sh
need clang-22

echo 'int main(void) { return FIRST + sizeof SECOND; }' >"$scratch/options.c"
expect_status 7 "$DIVERGE" run "$scratch/options.c" --cflags -DFIRST=3 --cflags "'-DSECOND=\"a b\"'"
expect_status 2 "$DIVERGE" run "$scratch/options.c" --cflags "'-DFIRST"
expect_text 'unclosed quote'
expect_status 2 "$DIVERGE" check "$scratch/options.c" --cflags --no-such-option
expect_text 'no-such-option'

echo 'fn main() {}' >"$scratch/empty.rs"
RUSTC=$scratch/absent expect_status 2 "$DIVERGE" check "$scratch/empty.rs"
expect_text 'RUSTC names'

echo 'int f(int a) { return a; } int main(void) { return ((int (*)())f)(1, 2); }' >"$scratch/old.c"
expect_status 125 "$DIVERGE" run "$scratch/old.c" --cflags -std=c99
expect_text "unsupported: the call's type"

# What the library lacks is named.
printf '#include <stdio.h>\nint main(void) { fputs("", stderr); return !tmpfile(); }\n' >"$scratch/file.c"
expect_status 125 "$DIVERGE" run "$scratch/file.c"
expect_text '@tmpfile'

# A program is imported whole, with its library.
expect_status 0 "$DIVERGE" import tests/library/data/text.c -o "$scratch/cases"
cases=("$scratch"/cases/*.ll)
((${#cases[@]} == 1)) || fail "import made ${#cases[@]} cases of one program"
expect_text '@library.sort(' "${cases[0]}"
expect_status 3 "$DIVERGE" run "${cases[0]}"

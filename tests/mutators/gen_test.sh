#!/bin/bash
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh

expect_status 0 "$DIVERGE" gen -o "$scratch/first" --seed 5 --count 24
expect_status 0 "$DIVERGE" gen -o "$scratch/second" --seed 5 --count 24
diff -r "$scratch/first" "$scratch/second" || fail "one seed gave two sets of cases"

expect_status 0 "$DIVERGE" gen -o "$scratch/first" --seed 6 --count 24
distinct=$(cksum "$scratch"/first/*.ll | cut -d' ' -f1 | sort -u | wc -l)
((distinct == 48)) || fail "two seeds gave $distinct distinct cases, not 48"

# A strict function takes no further calls or floating point, and most passes leave it alone.
strict=$(grep -l strictfp "$scratch"/first/*.ll | wc -l || true)
((strict <= 5)) || fail "$strict of 48 cases are strict"

expect_status 2 "$DIVERGE" gen --count 1
expect_text "-o DIR"
expect_status 2 "$DIVERGE" gen -o "$scratch/none" --family phy
expect_text phy
expect_status 2 "$DIVERGE" gen -o "$scratch/none" --count many
expect_text --count
[[ ! -e $scratch/none ]] || fail "a usage error left a folder"
touch "$scratch/file"
expect_status 2 "$DIVERGE" gen -o "$scratch/file"
expect_text "$scratch/file"

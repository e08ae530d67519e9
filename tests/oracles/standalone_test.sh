#!/usr/bin/env bash
# The runtime that ships beside reproducers works with stock llc and cc alone.
# shellcheck source=tests/support/testing.sh
. tests/support/testing.sh
need cc

llc=$(compgen -c llc- | grep -xE 'llc-(19|2[0-3])' | sort | tail -n 1) || skip "no llc is installed"
runtime=$(dirname "$DIVERGE")/share/diverge/runtime/diverge_runtime.c

"$llc" -relocation-model=pic -filetype=obj tests/oracles/data/moving.ll -o "$scratch/case.o"
cc -Wall -Wextra -Werror -no-pie "$scratch/case.o" "$runtime" -o "$scratch/case"
DV_DEOPT='16 r -' expect_status 0 "$scratch/case"
[[ $(<"$scratch/out") == '77 88' ]] || fail "printed $(<"$scratch/out")"
diff - "$scratch/err" <<'TEXT'
deopt at collection 0: 0xfed5
deopt at collection 0: object 1 + 16
TEXT

# With the list of sites, it patches them too.
sed 's/stackmap(i64 0, i32 0,/stackmap(i64 1, i32 1,/' tests/oracles/data/records.ll |
    "$llc" -relocation-model=pic -filetype=obj -o "$scratch/case.o"
cc -no-pie "$scratch/case.o" "$runtime" -o "$scratch/case"
DV_DEOPT='- - - 64' DV_PATCH='1,0,0 0,12,19 4,0,0 5,5,11 6,5,32,difference' \
    expect_status 0 "$scratch/case"
expect_text '404142434445daa5 1b60 4041424344451713 1b57'
expect_text 'deopt at stack map 0: 0x1b63'

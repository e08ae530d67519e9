#!/usr/bin/env bash
# A function without code has the address of the next, and must not hide that one from the unwinder.
source tests/support/testing.sh

awk '/^define/ { for (i = 0; i < 3; i++) print "define void @empty" n++ "() { unreachable }" } 1' \
    tests/oracles/data/cleanup.ll >"$scratch/empty.ll"
expect_status 0 "$DIVERGE" check "$scratch/empty.ll" --passes none
expect_status 0 "$DIVERGE" check "$scratch/empty.ll" --passes none --flag -code-model=large

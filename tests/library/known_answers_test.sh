#!/usr/bin/env bash
# Source code with known answers, where a folder of it lies beside the project.
source tests/support/testing.sh
need clang-22

cases=../shared/cases
[[ -d $cases ]] || skip "$cases is absent"

for file in "$cases"/everyday/{qsort.c,exceptions.cpp}; do
    expect_status 0 "$DIVERGE" run "$file"
    cmp "$scratch/out" "$file.expected" || fail "$file prints: $(<"$scratch/out")"
done

# This bug needs both code without PIC and more than the baseline CPU.
grep -qw bmi2 /proc/cpuinfo || skip "this machine lacks BMI2"
expect_status 1 "$DIVERGE" check --llvm 22 "$cases/frontend/bzhi-table-offset.c"
expect_text 'relocation-model=static'

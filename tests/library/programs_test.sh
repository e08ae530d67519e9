#!/usr/bin/env bash
# C and C++ programs do with diverge's library what they do with the real ones.
source tests/library/programs.sh
need clang-22

for name in text.c math.c containers.cpp streams.cpp classes.cpp exception_pointers.cpp \
    exit_order.cpp; do
    behaves_as_expected "$data/$name" "$name"
done

clang-22 -O1 -S -emit-llvm -x c++ "$data/compiled.cpp" -o "$scratch/compiled.ll"
behaves_as_expected "$scratch/compiled.ll" compiled.cpp
expect_status 0 "$DIVERGE" check "$scratch/compiled.ll" --passes none

# Natively too, and under the oldest LLVM, which must be able to read the library.
expect_status 0 "$DIVERGE" check "$data/exception_pointers.cpp" --passes O1
if debian_llvm 19 >/dev/null && command -v clang-19 >/dev/null; then
    expect_status 0 "$DIVERGE" check "$data/text.c" --passes none --llvm 19
fi

# shellcheck shell=bash
# scripts/check-layout on a made-up tree.
source tests/support/testing.sh
need git tsort

check=$PWD/scripts/check-layout
cd "$scratch"
git init -q
mkdir -p low top/inner tests
echo '#include "low/other.h"' >low/low.h
echo '#include "low/low.h"' >top/inner/inner.h
echo '#include "top/inner/inner.h"' >top/top.c
touch low/{1..35}.c tests/{1..40}.c
expect_status 0 "$check"

# A cycle through three folders, one inside another.
echo '#include "top/top.h"' >low/1.c
expect_status 1 "$check"
expect_text "one way"
expect_text "top/inner"
: >low/1.c

mkdir ir
echo 'bool old = llvm_major() < 22;' | tee ir/version.c >low/1.c
expect_status 1 "$check"
expect_text "low/1.c:1:"
echo 'printf("%u", llvm_major());' >low/1.c
expect_status 0 "$check"

touch low/36.def
expect_status 1 "$check"
expect_text "low has 37 source files"

#!/usr/bin/env bash
# What a report says of who can hit a bug and of the wrong code, on bugs that LLVM 22 has.
# shellcheck source=tests/support/testing.sh
source tests/support/testing.sh
need clang-22
debian_llvm 22 >/dev/null || skip "LLVM 22 is not installed"

suite=$scratch/suite
mkdir "$suite"
for name in arith/instcombine-sitofp-bits abi/ipra-fp80-result-crash abi/tailcc-aligned-byval; do
    grep -v '^; reach:' "crashes/$name.ll" >"$suite/${name#*/}.ll"
done
expect_status 0 "$DIVERGE" regress --llvm 22 --rank "$suite"
expect_text 'off-path: it needs the hidden option -enable-ipra'
expect_text '; reach: supported' "$suite/tailcc-aligned-byval.ll"
expect_text '; reach: front-end' "$suite/instcombine-sitofp-bits.ll"
[[ ! -e $suite/tailcc-aligned-byval.c ]] || fail "C has no tailcc"

# The command in the file shows the bug, and without optimization the program is right.
program=$suite/instcombine-sitofp-bits.c
command=$(sed -n 's|^//   clang ||p' "$program")
expect_text 'Expected: exit status 0, after printing "0\n"' "$program"
[[ $(cd "$suite" && eval "clang-22 $command") == 1 ]] || fail "the command does not show the bug"
[[ $(cd "$suite" && eval "clang-22 ${command/-O?/-O0}") == 0 ]] || fail "it is wrong at -O0 too"

# A reduction keeps its one pass, and the default pipeline goes into another file. A user's own
# repro.c stays.
mkdir "$scratch/bug"
echo 'int mine;' >"$scratch/bug/repro.c"
expect_status 0 "$DIVERGE" reduce --llvm 22 -q -j 1 "$suite/instcombine-sitofp-bits.ll" -o "$scratch/bug"
expect_text 'Its reach is front-end.'
expect_text 'passes=instcombine' "$scratch/bug/repro.ll"
expect_text 'passes=default<O' "$scratch/bug/wider.ll"
expect_text '```c' "$scratch/bug/report.md"
expect_text 'int mine;' "$scratch/bug/repro.c"
expect_status 1 "$DIVERGE" check --llvm 22 "$scratch/bug/wider.ll"

# The report marks the instruction that overwrites a result, and the test asks for a host that can
# run it.
expect_status 0 "$DIVERGE" reduce --llvm 22 -q -j 1 crashes/abi/coldcc-result-overwritten.ll -o "$scratch/marked"
[[ $(grep '^!' "$scratch/marked/report.md") == '!     movaps -24(%rsp), %xmm0' ]] ||
    fail "the wrong instruction is not marked: $(<"$scratch/marked/report.md")"
expect_text '; REQUIRES: x86-registered-target, native' "$scratch/marked/test.ll"

# gvn crashes on what scalarizer has broken.
sed 's/passes=[^ ]*/passes=function(scalarizer,gvn)/' crashes/eh/scalarizer-breaks-invoke.ll >"$scratch/later.ll"
expect_status 0 "$DIVERGE" reduce --llvm 22 -q -j 1 "$scratch/later.ll" -o "$scratch/later"
expect_text 'does not have terminator!", scalarizer'
expect_text 'That pass leaves IR that does not verify' "$scratch/later/report.md"
expect_text '```diff' "$scratch/later/report.md"
! grep -q REQUIRES "$scratch/later/test.ll" || fail "a test that runs no code needs no host"

#!/usr/bin/env bash
# `agree` means that what the user asked for ran.
# shellcheck source=tests/support/testing.sh
. tests/support/testing.sh
need opt-22

library='define i32 @f(i32 %x) {
  %y = sub i32 %x, 1
  ret i32 %y
}'
program='define i32 @main() {
  ret i32 0
}'
file=$scratch/case.ll
save() { printf '%s\n' "$@" >"$file"; }
ran() {
    expect_status 0 "$DIVERGE" check --json "$file" "${@:2}"
    expect_text "\"config\": \"$1\""
}
refused() {
    expect_status "$1" "$DIVERGE" check "$file" "${@:3}"
    expect_text "$2"
}

for module in "$library" "$program"; do
    save "; RUN: opt -passes='gvn,print<domtree>' -slp-threshold -9 -S %s 2>&1 | FileCheck %s" "$module"
    ran 'passes=gvn codegen=O2 cpu=x86-64 flags=-slp-threshold=-9'
    ran 'passes=sroa codegen=O1 cpu=x86-64 flags=-slp-threshold=-9' --passes sroa --codegen O1
    save '; RUN: opt -passes=instcombin -S %s' "$module"
    refused 3 instcombin
done

# Each of these spoils the verdict even beside a line that runs, and is named with its line.
while IFS='#' read -r command cause; do
    save '; RUN: opt -passes=gvn %s' "; RUN: $command" "$program"
    refused 3 "$cause"
    expect_text "$file:2:"
    expect_text '1 of 2 configurations agree'
done <<'ROWS'
opt -load-pass-plugin Own.so -passes=gvn %s#Own.so
opt -instcombin %s#instcombin
opt -passes=gvn,asan %s#asan
opt -passes='function(gvn' %s#no pipeline
opt -passes='gvn %s#quotes
opt -passes=gvn -slp-treshold=1 %s#-slp-treshold
opt -passes=gvn -unroll-count=many %s#many
opt -passes=gvn -aa-pipeline=sceve-aa %s#sceve-aa
opt %loadown -passes=gvn %s#%loadown
otp -passes=gvn %s#otp
not --crash opt -passes=gvn %s#to fail
llc -mcpu=haswel %s#haswel
llc -mattr=-sse2 %s#-sse2
llc -O7 %s#O7
llc -tailcallopt %s#-tailcallopt
llc -mtriple=riscv64 %s#riscv64
ROWS
save '; RUN: llc %s' 'target triple = "aarch64-linux-gnu"' "$library"
refused 3 'own target'
save '; RUN: llc -mtriple=i686-- %s' "$library"
expect_status 0 "$DIVERGE" check "$file"
expect_text 'i686-- were retargeted'

# An option does away with the obstacle under its own key alone.
save '; RUN: opt -passes=instcombin %s' "$library"
ran 'passes=gvn codegen=O2 cpu=x86-64' --passes gvn
refused 3 instcombin --codegen O0
expect_status 3 "$DIVERGE" reduce "$file" -o "$scratch/reduced"
expect_text instcombin

save '; RUN: opt -passes=gvn -aa-pipeline=basic-aa -mattr=SSE3 -codegen-opt-level=1 %s' "$program"
ran 'passes=gvn codegen=O1 cpu=x86-64 features=+sse3'

# The module flows through pipes, and quotes hide separators.
save "; RUN: timeout 9 opt-22 -passes='simplifycfg<no-keep-loops;sink-common-insts>' %s \\" \
    "; RUN:   -pass-remarks='a|b' | opt -passes=globalopt | llvm-dis | llc -O1 -stop-after=isel" "$program"
ran 'passes=function(simplifycfg<no-keep-loops;sink-common-insts>),globalopt codegen=O1 cpu=x86-64'

save '; RUN: llc -O1 %s' '; RUN: llc -mattr=+xop,+avx512f %s' "$library" # No CPU has both.
refused 3 'this machine lacks'

# A line that LLVM fails under is a finding, wherever it stands.
bug=crashes/abi/attributor-unreachable-after-musttail.ll
# Only opt may say that the bug is gone.
if [[ $(opt-22 -passes='cgscc(attributor-cgscc)' -disable-output $bug 2>&1) == *"Broken module"* ]]; then
    for first in '; RUN: opt -passes=gvn %s' '; RUN: opt -passes=gvm %s' '; config: passes=gvn'; do
        save "$first" "; RUN: opt -passes='cgscc(attributor-cgscc)' %s" "$(grep -v '^;' $bug)"
        refused 1 invalid-output --llvm 22
    done
else
    echo "SKIP: this LLVM 22 has fixed $bug"
fi

# Spellings of the config line. Several add up, unless they contradict each other.
for line in '; Config:' ';config :' ';; CONFIG:' '; configuration:' '; config'; do
    save "$line Passes='gvn' codegen=o1" "$program"
    ran 'passes=gvn codegen=O1 cpu=x86-64'
done
save '; CONFIG: define i32' '; Configuration: a debug build' "$program"
ran 'passes=none codegen=O0 cpu=x86-64'
save '; Config: gvn' "$program"
refused 2 "$file:1:"
save '; config: passes=gvn' '; config: passes=gvn flags=-fast-isel' "$program"
ran 'passes=gvn codegen=O2 cpu=x86-64 flags=-fast-isel'
save '; config: passes=gvn' '; config: passes=sroa' "$program"
refused 2 "$file:2:"

for line in '; Expect-Verifier:' '; expect_verifier :' '; expect verifier'; do
    save "$line reject rule" "$program"
    refused 1 verifier-mismatch
done
save '; expect-verifier: accept rule' '; expect-verifier: reject rule' "$program"
refused 2 "$file:2:"
save '; expect-verifier: accept rule' "$program"
refused 3 'not compiled' --passes gvn

# A program is as good as its main, whatever its other functions do.
for main in 'i32 @main(i32 %argc, ptr %argv)' 'i32 @main(i32 %argc, ptr %argv, ptr %env)' 'void @main()'; do
    save "$library" "define $main {" '  unreachable' '}'
    refused 3 undefined
done

save "$library" 'define void @g() {' '  unreachable' '}'
expect_status 0 "$DIVERGE" check "$file"
expect_text 'only 1 of 2 functions were compared'
expect_text 'not compared: @g'

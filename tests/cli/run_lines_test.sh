#!/usr/bin/env bash
# Tests in LLVM's style that can be judged only in part, or only with help.
# shellcheck source=tests/support/testing.sh
. tests/support/testing.sh

file=$scratch/case.ll
save() { printf '%s\n' "$@" >"$file"; }
gives() {
    expect_status "$1" "$DIVERGE" check "$file" --inputs 300 "${@:3}"
    expect_text "$2"
}

# opt asks for no machine code. llc does, and so does --codegen.
blend='define <4 x i32> @f(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32> %a, <4 x i32> %b, <4 x i32> %b, i32 150)
  %s = add <4 x i32> %r, zeroinitializer
  ret <4 x i32> %s
}'
save '; RUN: opt -passes=instsimplify %s' "$blend"
gives 0 'was interpreted'
gives 3 'need features=+avx512f' --codegen O1
save '; RUN: opt -passes=instsimplify %s' '; RUN: opt -passes=instsimplify %s | llc' "$blend"
gives 3 '1 of 2 configurations agree'

# Passes that change nothing are right, whatever the module does. Otherwise something must run.
stuck='define void @f() {
  %dead = add i32 1, 2
  store i32 0, ptr null
  ret void
}'
save '; RUN: opt -passes=loop-rotate %s' "$stuck"
gives 0 'left the module as it was'
save '; RUN: opt -passes=dce %s' "$stuck"
gives 3 undefined
save '; RUN: opt -passes=loop-rotate %s' 'define i32 @main() {' '  unreachable' '}'
gives 3 undefined

# x86-64 has no code for this type, but the function is still held to its source.
save '; RUN: opt -passes=instsimplify %s' '@wide = external global ppc_fp128' \
    'define ptr @f() {' '  %r = getelementptr i8, ptr @wide, i64 0' '  ret ptr %r' '}'
gives 0 'refines its source'

# A pass that may change behaviour counts where it does not, and is never blamed.
square='define i32 @f(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}'
save '; RUN: opt -passes=forceattrs -force-attribute=f:cold %s' "$square"
gives 0 'passes=forceattrs' --json
save '; RUN: opt -passes=forceattrs -force-attribute=f:noreturn %s' "$square"
gives 3 'cannot be checked'

# With the option, instcombine leaves the call, and so changes nothing.
magnitude='declare i32 @abs(i32)
define i32 @f(i32 %x) {
entry:
  br label %loop
loop:
  %y = phi i32 [%x, %entry], [%z, %loop]
  %z = call i32 @abs(i32 %y)
  br label %loop
}'
save '; RUN: opt -passes=instcombine -disable-builtin=abs -strip-debug %s' "$magnitude"
gives 0 'left the module as it was'
save '; RUN: opt -passes=instcombine %s' "$magnitude"
gives 3 too-long

save '; RUN: llc -mtriple=i686-- -mcpu=yonah -tailcallopt=0 %s' "$square"
gives 0 'features=+64bit' --json

# Drivers: a main that calls what nothing defines, a long array, and a call unlike its declaration.
save '; RUN: llc %s' 'declare i32 @elsewhere()' 'define i32 @main() {' \
    '  %r = call i32 @elsewhere()' '  ret i32 %r' '}'
gives 0 agree
save '; RUN: llc %s' 'define void @f(ptr %p) {' 'entry:' '  br label %loop' 'loop:' \
    '  %i = phi i64 [0, %entry], [%next, %loop]' '  %at = getelementptr i32, ptr %p, i64 %i' \
    '  store i32 1, ptr %at' '  %next = add i64 %i, 1' '  %more = icmp ult i64 %next, 1600' \
    '  br i1 %more, label %loop, label %done' 'done:' '  ret void' '}'
gives 0 agree
save '; RUN: llc %s' 'declare void @g(i8 signext)' 'define void @f(i8 %x) {' \
    '  call void @g(i8 zeroext %x)' '  ret void' '}'
gives 0 agree
save '; RUN: llc %s' 'define i8 @f() {' '  br label %next, !llvm.loop !0' 'next:' '  ret i8 1' '}' \
    '!0 = distinct !{}' '!llvm.module.flags = !{!1}' '!1 = !{i32 2, !"Debug Info Version", i32 3}'
gives 0 agree

# The back end's IR passes get the profile summary without which they crash.
for passes in -codegenprepare -passes=select-optimize '-passes=instsimplify,codegenprepare'; do
    save "; RUN: opt $passes %s" 'define i32 @f(i1 %c, i32 %x) {' \
        '  %r = select i1 %c, i32 %x, i32 1' '  ret i32 %r' '}'
    gives 0 agree
done

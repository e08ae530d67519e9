; title: compiler crash: "Cannot select: X86ISD::FCMP", x86 isel
; bucket: efe0e664d7ce
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: agree
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

declare x86_fp80 @llvm.minimum.f80(x86_fp80, x86_fp80)

declare void @f1(i32)

define void @f2(x86_fp80 %a1) {
entry:
  %v1 = call x86_fp80 @llvm.minimum.f80(x86_fp80 %a1, x86_fp80 0xK00000000000000000000)
  %v2 = fcmp one x86_fp80 %v1, 0xK00000000000000000000
  %v3 = zext i1 %v2 to i32
  call void @f1(i32 %v3)
  ret void
}

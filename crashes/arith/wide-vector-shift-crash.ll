; title: compiler crash: SIGFPE, x86 isel
; bucket: 980a7505e34d
; reach: front-end
; config: passes=none codegen=O2 cpu=x86-64-v3
; llvm-19: agree
; llvm-20: agree
; llvm-21: agree
; llvm-22: agree
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
entry:
  ret i32 0
}

define void @f1(<2 x i128> %a1) {
entry:
  %v1 = icmp ult <2 x i128> %a1, splat (i128 128)
  %v2 = lshr <2 x i128> <i128 2, i128 0>, %a1
  %v3 = select <2 x i1> %v1, <2 x i128> %v2, <2 x i128> zeroinitializer
  %v4 = bitcast <2 x i128> %v3 to <4 x i64>
  %v5 = extractelement <4 x i64> %v4, i64 0
  call void @f2(i64 %v5)
  ret void
}

declare void @f2(i64)

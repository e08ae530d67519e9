; title: compiler crash: statepoint with large result, SIGSEGV, x86 isel
; bucket: 8802aab9abdf
; reach: supported
; config: passes=none codegen=O2 cpu=x86-64
; llvm-19: compiler-crash
; llvm-20: compiler-crash
; llvm-21: compiler-crash
; llvm-22: compiler-crash
; llvm-23: compiler-crash
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128-ni:1"
target triple = "x86_64-unknown-linux-gnu"

@str1 = private constant [4 x i8] c"%d\0A\00"

define i32 @main() #0 gc "coreclr" {
entry:
  %v1 = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype({ x86_fp80, x86_fp80, i1, x86_fp80 } ()) @f1, i32 0, i32 0, i32 0, i32 0)
  %v2 = call { x86_fp80, x86_fp80, i1, x86_fp80 } @llvm.experimental.gc.result.sl_f80f80i1f80s(token %v1)
  %v3 = extractvalue { x86_fp80, x86_fp80, i1, x86_fp80 } %v2, 0
  %v4 = bitcast x86_fp80 %v3 to i80
  %v5 = trunc i80 %v4 to i32
  %v6 = call i32 (ptr, ...) @printf(ptr @str1, i32 %v5)
  ret i32 0
}

declare i32 @printf(ptr, ...)

declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

declare { x86_fp80, x86_fp80, i1, x86_fp80 } @llvm.experimental.gc.result.sl_f80f80i1f80s(token)

define { x86_fp80, x86_fp80, i1, x86_fp80 } @f1() #0 {
entry:
  ret { x86_fp80, x86_fp80, i1, x86_fp80 } zeroinitializer
}

attributes #0 = { uwtable }

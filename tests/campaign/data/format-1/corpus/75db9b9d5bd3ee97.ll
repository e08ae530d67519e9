; config: passes=default<O3> codegen=O2 cpu=x86-64-v2 features=+ssse3,+idivq-to-divl flags=-enable-ipra -enable-machine-outliner
; mutations: choose-passes,choose-target,choose-passes
source_filename = "text"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [12 x i8] c"%ld %a %ld\0A\00"

; Function Attrs: noinline
define void @record(i64 %key, ...) #0 {
b:
  %list = alloca { i32, i32, ptr, ptr }, align 16
  call void @llvm.va_start.p0(ptr %list)
  %x = va_arg ptr %list, double
  %n = va_arg ptr %list, i64
  call void @llvm.va_end.p0(ptr %list)
  %v = call i32 (ptr, ...) @printf(ptr @format, i64 %key, double %x, i64 %n)
  ret void
}

; Function Attrs: noinline
define void @adjust(i64 %key, ...) #1 {
b:
  %adjusted = sub i64 %key, 16
  musttail call void (i64, ...) @record(i64 %adjusted, ...)
  ret void
}

define i32 @main() {
b:
  call void (i64, ...) @adjust(i64 400, double 6.250000e+00, i64 -31)
  call void (i64, ...) @record(i64 7, double -1.250000e-01, i64 5000000000)
  ret i32 0
}

declare i32 @printf(ptr, ...)

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.va_start.p0(ptr) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.va_end.p0(ptr) #2

attributes #0 = { noinline }
attributes #1 = { noinline "thunk" }
attributes #2 = { nocallback nofree nosync nounwind willreturn }

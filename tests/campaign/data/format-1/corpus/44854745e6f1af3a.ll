; config: passes=cgscc(inline),default<Os> codegen=O0 cpu=x86-64
; mutations: choose-codegen,choose-passes,choose-passes
source_filename = "text"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [9 x i8] c"%ld %ld\0A\00"
@start = global i64 11

; Function Attrs: noinline
define i64 @halve(i64 %n, i64 %trail) #0 {
b:
  %half = lshr i64 %n, 1
  %marked = mul i64 %trail, 3
  %r = musttail call i64 @choose(i64 %half, i64 %marked)
  ret i64 %r
}

; Function Attrs: noinline
define i64 @choose(i64 %n, i64 %trail) #0 {
entry:
  %done = icmp ult i64 %n, 2
  br i1 %done, label %stop, label %step

step:                                             ; preds = %entry
  %low = and i64 %n, 1
  %marked = add i64 %trail, %low
  %r = musttail call i64 @halve(i64 %n, i64 %marked)
  ret i64 %r

stop:                                             ; preds = %entry
  ret i64 %trail
}

define i32 @main() {
b:
  %n = load volatile i64, ptr @start, align 8
  %r = call i64 @choose(i64 %n, i64 5)
  %v = call i32 (ptr, ...) @printf(ptr @format, i64 %r, i64 %n)
  ret i32 0
}

declare i32 @printf(ptr, ...)

attributes #0 = { noinline }

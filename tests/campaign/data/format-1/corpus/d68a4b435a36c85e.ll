; config: passes=default<O1> codegen=O1 cpu=haswell
; mutations: add-parameters,choose-passes,choose-target,choose-codegen
source_filename = "text"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format = private constant [9 x i8] c"%ld %ld\0A\00"
@start = global i64 11
@hex1 = private constant [6 x i8] c"%llx\0A\00"

define i32 @main() {
b:
  %n = load volatile i64, ptr @start, align 8
  %r = call i64 @choose(i64 %n, i64 %n, i64 5)
  %v = call i32 (ptr, ...) @printf(ptr @format, i64 %r, i64 %n)
  ret i32 0
}

declare i32 @printf(ptr, ...) #0

; Function Attrs: noinline
define i64 @choose(i64 %a, i64 %n, i64 %trail) #1 {
entry:
  %done = icmp ult i64 %n, 2
  %v = call i32 (ptr, ...) @printf(ptr @hex1, i64 %a)
  br i1 %done, label %stop, label %step

step:                                             ; preds = %entry
  %low = and i64 %n, 1
  %marked = add i64 %trail, %low
  %r = musttail call i64 @halve(i64 %a, i64 %n, i64 %marked)
  ret i64 %r

stop:                                             ; preds = %entry
  ret i64 %trail
}

; Function Attrs: noinline
define i64 @halve(i64 %a, i64 %n, i64 %trail) #1 {
b:
  %v = call i32 (ptr, ...) @printf(ptr @hex1, i64 %a)
  %half = lshr i64 %n, 1
  %marked = mul i64 %trail, 3
  %r = musttail call i64 @choose(i64 %a, i64 %half, i64 %marked)
  ret i64 %r
}

attributes #0 = { "gc-leaf-function" }
attributes #1 = { noinline }

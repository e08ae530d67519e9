; title: invalid output: invoke with llvm.experimental.stackmap, "Cannot invoke an intrinsic other than donothing, patchpoint, statepoint, coro_resume, coro_destroy, clang.arc.attachedcall or wasm.(re)throw", inline
; bucket: 66f6d9ec04de
; reach: front-end
; config: passes=lto<O3> codegen=O2 cpu=x86-64
; llvm-19: invalid-output
; llvm-20: invalid-output
; llvm-21: invalid-output
; llvm-22: invalid-output
; llvm-23: invalid-output
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @f1()
          to label %bb1 unwind label %bb2

bb1:
  ret i32 0

bb2:
  %v1 = landingpad { ptr, i32 }
          catch ptr null
  ret i32 0
}

declare i32 @__gxx_personality_v0(...)

declare void @llvm.experimental.stackmap(i64, i32, ...)

define void @f1() {
entry:
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 0, i32 1)
  ret void
}

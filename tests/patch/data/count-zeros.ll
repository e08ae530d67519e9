; RUN: llc -mtriple=x86_64-unknown-linux-gnu < %s | FileCheck %s

define i32 @leading(i32 %a) {
; CHECK-LABEL: leading:
; CHECK:         bsrl
  %odd = or i32 %a, 1
  %r = call i32 @llvm.ctlz.i32(i32 %odd, i1 false)
  ret i32 %r
}

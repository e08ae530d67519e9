; RUN: opt -passes=dce -S < %s | FileCheck %s

define i8 @dead(i8 %a) {
; CHECK-LABEL: @dead(
; CHECK-NEXT:    ret i8
;
  %unused = add i8 %a, 1
  ret i8 %a
}

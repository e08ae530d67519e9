; RUN: opt -passes=instcombine -S < %s | FileCheck %s

define i1 @both(i1 %a, i1 noundef %b) {
; CHECK-LABEL: @both(
; CHECK-NEXT:    [[R:%.*]] = and i1 [[A:%.*]], [[B:%.*]]
; CHECK-NEXT:    ret i1 [[R]]
;
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

; A function outside address space 0, unusual types, variadic calls that differ, and funclets.
define i32 @elsewhere(i32 %unused, i32 %x) addrspace(1) {
  %y = add i32 %x, 1
  ret i32 %y
}

define void @tiles(i1 %which, ptr %p) {
entry:
  %a = call x86_amx @llvm.x86.tilezero.internal(i16 8, i16 8)
  br i1 %which, label %other, label %join
other:
  %b = call x86_amx @llvm.x86.tilezero.internal(i16 8, i16 8)
  br label %join
join:
  %tile = phi x86_amx [ %a, %entry ], [ %b, %other ]
  call void @llvm.x86.tilestored64.internal(i16 8, i16 8, ptr %p, i64 32, x86_amx %tile)
  ret void
}

define void @funclet() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %clean
clean:
  %pad = cleanuppad within none []
  invoke void @work() [ "funclet"(token %pad) ] to label %cleaned unwind label %outer
cleaned:
  cleanupret from %pad unwind label %outer
outer:
  %last = cleanuppad within none []
  cleanupret from %last unwind to caller
done:
  ret void
}

define ppc_fp128 @unusual(ppc_fp128 %x, i13 %lane, ptr %p) {
  %lanes = insertelement <vscale x 2 x i13> poison, i13 %lane, i32 0
  store <vscale x 2 x i13> %lanes, ptr %p
  call void (i32, ...) @variadic(i32 1, double 2.0)
  call void (i32, ...) @variadic(i32 1, ptr %p)
  %square = fmul ppc_fp128 %x, %x
  ret ppc_fp128 %square
}

define void @catcher() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %choice = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %choice []
  call void @work() [ "funclet"(token %pad) ]
  catchret from %pad to label %done
done:
  ret void
}

declare void @variadic(i32, ...)
declare void @work()
declare i32 @__CxxFrameHandler3(...)
declare x86_amx @llvm.x86.tilezero.internal(i16, i16)
declare void @llvm.x86.tilestored64.internal(i16, i16, ptr, i64, x86_amx)

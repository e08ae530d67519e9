; One small function for each kind of code that the lane mutates.
; RUN: opt -passes=instcombine -S < %s

declare void @llvm.assume(i1)
declare i32 @llvm.abs.i32(i32, i1)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
declare i32 @may_throw(i32)
declare i32 @__gxx_personality_v0(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @llvm.experimental.gc.result.i32(token)

define i1 @arithmetic(i32 noundef %x, i32 %y, i8 %z) {
  %positive = icmp sgt i32 %y, 0
  call void @llvm.assume(i1 %positive)
  %shifted = shl nuw i32 %x, 3
  %low = and i32 %y, 7
  %joined = or i32 %shifted, %low
  %wide = zext i8 %z to i32
  %size = call i32 @llvm.abs.i32(i32 %joined, i1 false)
  %quotient = sdiv i32 %size, %wide
  %small = icmp ult i32 %quotient, 8
  %both = and i1 %small, %positive
  ret i1 %both
}

define <4 x float> @lanes(<4 x i16> %a, <4 x float> %b, i16 %c) {
  %set = insertelement <4 x i16> %a, i16 %c, i32 1
  %sum = add <4 x i16> %set, <i16 1, i16 2, i16 3, i16 4>
  %real = sitofp <4 x i16> %sum to <4 x float>
  %mixed = shufflevector <4 x float> %real, <4 x float> %b, <4 x i32> <i32 0, i32 5, i32 2, i32 7>
  %scaled = fmul nnan <4 x float> %mixed, <float 2.0, float 2.0, float 2.0, float 2.0>
  ret <4 x float> %scaled
}

define float @loop(ptr %table, i64 %count) {
entry:
  %first = load ptr, ptr %table
  switch i64 %count, label %body [ i64 0, label %done
                                   i64 9, label %done ]
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %field = getelementptr inbounds { i32, float }, ptr %first, i64 %i, i32 1
  %value = load float, ptr %field
  store i64 %i, ptr %table
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %body, label %done
done:
  %last = phi nnan float [ 0.0, %entry ], [ 0.0, %entry ], [ %value, %body ]
  ret float %last
}

define i32 @catches(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  %twice = mul i32 %x, 2
  %got = invoke i32 @may_throw(i32 %twice) to label %join unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  br label %join
join:
  %result = phi i32 [ %got, %entry ], [ %twice, %pad ]
  ret i32 %result
}

define i32 @relocates(ptr addrspace(1) %object, i32 %x) gc "statepoint-example" {
  %odd = or i32 %x, 1
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(i32 (i32)) @may_throw, i32 1, i32 0, i32 %odd, i32 0, i32 0) [ "deopt"(i32 %x), "gc-live"(ptr addrspace(1) %object) ]
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 0)
  %got = call i32 @llvm.experimental.gc.result.i32(token %token)
  %field = load i32, ptr addrspace(1) %moved
  %sum = add i32 %field, %got
  ret i32 %sum
}

define i32 @variadic(i32 %fixed, ...) {
  %list = alloca [3 x i64], align 16
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  %difference = sub nsw i32 %first, %fixed
  ret i32 %difference
}

define i32 @forwards(i32 %x) {
  %next = add i32 %x, 1
  %got = musttail call i32 @may_throw(i32 %next)
  ret i32 %got
}

define <4 x i32> @three_way_logic(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
  %mixed = call <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, i32 150)
  %moved = call <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32> %mixed, <4 x i32> <i32 1, i32 2, i32 3, i32 40>)
  %sum = add <4 x i32> %moved, %b
  ret <4 x i32> %sum
}

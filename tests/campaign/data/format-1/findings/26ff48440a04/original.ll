; config: passes=none codegen=O3 cpu=x86-64-v2 features=+slow-3ops-lea
; mutations: add-throwing-call,add-expression,change-result,make-invoke,frame-objects,add-branch,keep-alive,add-flags,allow-inlining,keep-alive,reroute-operand,add-thunk,add-byval,choose-target,choose-codegen,choose-passes
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@inputs = global [8 x { i63, i17, i63, i2 }] [{ i63, i17, i63, i2 } { i63 19, i17 5, i63 0, i2 -2 }, { i63, i17, i63, i2 } { i63 13, i17 17, i63 12, i2 1 }, { i63, i17, i63, i2 } { i63 18, i17 17, i63 10, i2 -1 }, { i63, i17, i63, i2 } { i63 3, i17 16, i63 9, i2 0 }, { i63, i17, i63, i2 } { i63 3, i17 2, i63 6, i2 -1 }, { i63, i17, i63, i2 } { i63 16, i17 3, i63 15, i2 -2 }, { i63, i17, i63, i2 } { i63 1, i17 1, i63 1, i2 -2 }, { i63, i17, i63, i2 } { i63 10, i17 7, i63 15, i2 1 }]
@hex1 = private constant [6 x i8] c"%llx\0A\00"
@turn = global i32 0
@_ZTIi = external constant ptr
@_ZTIj = external constant ptr
@_ZTIl = external constant ptr
@_ZTIs = external constant ptr
@other = global i16 -1
@g = global i64 27
@g.1 = global i32 13
@kept = global i64 -950935448298173731
@kept.1 = global i64 -8734426525208923359
@kept.2 = global i48 -104549695164828
@kept.3 = global i3 2
@kept.4 = global i3 0
@kept.5 = global i3 -3
@kept.6 = global i3 -2
@hex2 = private constant [11 x i8] c"%llx %llx\0A\00"
@original = global i76 -9223372036854775806, align 16

; Function Attrs: noinline
define i63 @f(i63 %a, i17 %a1, i63 %a2, i2 %a3) #0 personality ptr @__gxx_personality_v0 {
b1:
  %v76 = alloca i76, align 16
  %v72 = alloca [4 x ptr], align 8
  %v24 = alloca [1 x i64], align 64
  %v2 = alloca i64, align 8
  %v25 = getelementptr i64, ptr %v24, i64 0
  %v26 = load volatile i64, ptr @g, align 8
  %v27 = alloca i64, i64 %v26, align 16
  %v28 = zext i2 %a3 to i64
  store volatile i64 %v28, ptr %v25, align 8
  store volatile i64 6727473429619164961, ptr %v27, align 8
  %v39 = load volatile i48, ptr @kept.2, align 8
  %v40 = load volatile i3, ptr @kept.3, align 1
  %v41 = load volatile i3, ptr @kept.4, align 1
  %v42 = load volatile i3, ptr @kept.5, align 1
  %v43 = load volatile i3, ptr @kept.6, align 1
  %v73 = insertvalue [4 x ptr] zeroinitializer, ptr %v2, 2
  store volatile [4 x ptr] %v73, ptr %v72, align 8
  %v74 = load [4 x ptr], ptr %v72, align 8
  %v75 = extractvalue [4 x ptr] %v74, 2
  store i76 256, ptr %v76, align 16
  invoke coldcc void @thunk(ptr sret(i64) %v75, ptr byval(i76) align 16 %v76, i64 1305665984077971536, i32 1847283885)
          to label %b3 unwind label %b5

b3:                                               ; preds = %b1
  %v77 = load i76, ptr %v76, align 16
  %v78 = trunc i76 %v77 to i64
  %v79 = lshr i76 %v77, 64
  %v80 = trunc i76 %v79 to i64
  %v81 = call i32 (ptr, ...) @printf(ptr @hex2, i64 %v78, i64 %v80)
  %v44 = sext i48 %v39 to i64
  %v45 = zext i3 %v40 to i64
  %v46 = mul i64 %v44, 31
  %v47 = add i64 %v46, %v45
  %v48 = sext i3 %v41 to i64
  %v49 = mul i64 %v47, 31
  %v50 = add i64 %v49, %v48
  %v51 = sext i3 %v42 to i64
  %v52 = mul i64 %v50, 31
  %v53 = add i64 %v52, %v51
  %v54 = zext i3 %v43 to i64
  %v55 = mul i64 %v53, 31
  %v56 = add i64 %v55, %v54
  %v57 = call i32 (ptr, ...) @printf(ptr @hex1, i64 %v56)
  %v29 = load volatile i64, ptr %v25, align 8
  %v30 = load volatile i64, ptr %v27, align 8
  %v31 = mul i64 %v29, 31
  %v32 = add i64 %v31, %v30
  %v33 = call i32 (ptr, ...) @printf(ptr @hex1, i64 %v32)
  %v23 = load i64, ptr %v2, align 8
  br label %b

b:                                                ; preds = %b5, %b3
  %v3 = phi i64 [ %v23, %b3 ], [ -7949060451891198362, %b5 ]
  %v1 = trunc i64 %v3 to i32
  %v5 = xor i32 %v1, -1
  %v18 = icmp ugt i32 -1964292505, %v5
  %v19 = add nuw i32 %v1, -1964292505
  %v20 = select i1 %v18, i32 %v1, i32 %v19
  %v21 = sext i32 %v20 to i63
  %v4 = call i32 (ptr, ...) @printf(ptr @hex1, i64 %v3)
  %v22 = xor i63 %a, %v21
  %v = shl i63 %v22, 17
  ret i63 %v

b5:                                               ; preds = %b1
  %v6 = landingpad { ptr, i32 }
          catch ptr @_ZTIj
          catch ptr @_ZTIl
          catch ptr @_ZTIs
          catch ptr null
  %v58 = zext i48 %v39 to i64
  %v59 = zext i3 %v40 to i64
  %v60 = mul i64 %v58, 31
  %v61 = add i64 %v60, %v59
  %v62 = sext i3 %v41 to i64
  %v63 = mul i64 %v61, 31
  %v64 = add i64 %v63, %v62
  %v65 = sext i3 %v42 to i64
  %v66 = mul i64 %v64, 31
  %v67 = add i64 %v66, %v65
  %v68 = sext i3 %v43 to i64
  %v69 = mul i64 %v67, 31
  %v70 = add i64 %v69, %v68
  %v71 = call i32 (ptr, ...) @printf(ptr @hex1, i64 %v70)
  %v34 = load volatile i64, ptr %v25, align 8
  %v35 = load volatile i64, ptr %v27, align 8
  %v36 = mul i64 %v34, 31
  %v37 = add i64 %v36, %v35
  %v38 = call i32 (ptr, ...) @printf(ptr @hex1, i64 %v37)
  %v7 = extractvalue { ptr, i32 } %v6, 0
  %v8 = call ptr @__cxa_begin_catch(ptr %v7)
  %v9 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIs)
  %v10 = extractvalue { ptr, i32 } %v6, 1
  %v11 = icmp eq i32 %v10, %v9
  %v12 = select i1 %v11, ptr %v8, ptr @other
  %v13 = load i16, ptr %v12, align 2
  %v14 = zext i16 %v13 to i64
  %v15 = call i32 (ptr, ...) @printf(ptr @hex1, i64 %v14)
  call void @__cxa_end_catch()
  %v16 = zext i63 %a2 to i64
  %v17 = call i32 (ptr, ...) @printf(ptr @hex1, i64 %v16)
  br label %b
}

; Function Attrs: noinline optnone
define i32 @main() #1 personality ptr @__gxx_personality_v0 {
b:
  br label %b2

b2:                                               ; preds = %b1, %b
  %row = phi i64 [ 0, %b ], [ %v12, %b1 ]
  %v = getelementptr { i63, i17, i63, i2 }, ptr @inputs, i64 %row, i32 0
  %v2 = load i63, ptr %v, align 8
  %v3 = getelementptr { i63, i17, i63, i2 }, ptr @inputs, i64 %row, i32 1
  %v4 = load i17, ptr %v3, align 4
  %v5 = getelementptr { i63, i17, i63, i2 }, ptr @inputs, i64 %row, i32 2
  %v6 = load i63, ptr %v5, align 8
  %v7 = getelementptr { i63, i17, i63, i2 }, ptr @inputs, i64 %row, i32 3
  %v8 = load i2, ptr %v7, align 1
  %v1 = load volatile i64, ptr @kept, align 8
  %v15 = load volatile i64, ptr @kept.1, align 8
  %v9 = invoke i63 @f(i63 %v2, i17 %v4, i63 %v6, i2 %v8)
          to label %b1 unwind label %b15

b1:                                               ; preds = %b15, %b2
  %v14 = phi i63 [ %v9, %b2 ], [ 1338872707140552638, %b15 ]
  %v10 = zext i63 %v14 to i64
  %v11 = call i32 (ptr, ...) @printf(ptr @hex1, i64 %v10)
  %v12 = add i64 %row, 1
  %v13 = icmp ult i64 %v12, 8
  br i1 %v13, label %b2, label %b14

b15:                                              ; preds = %b2
  %v16 = landingpad { ptr, i32 }
          catch ptr null
  %v21 = mul i64 %v1, 31
  %v22 = add i64 %v21, %v15
  %v23 = call i32 (ptr, ...) @printf(ptr @hex1, i64 %v22)
  %v17 = extractvalue { ptr, i32 } %v16, 0
  %v18 = call ptr @__cxa_begin_catch(ptr %v17)
  call void @__cxa_end_catch()
  %v19 = zext i2 %v8 to i64
  %v20 = call i32 (ptr, ...) @printf(ptr @hex1, i64 %v19)
  br label %b1

b14:                                              ; preds = %b1
  ret i32 0
}

declare i32 @printf(ptr, ...) #2

declare ptr @__cxa_allocate_exception(i64)

declare void @__cxa_throw(ptr, ptr, ptr)

declare i32 @__gxx_personality_v0(...)

declare ptr @__cxa_begin_catch(ptr)

; Function Attrs: nounwind memory(none)
declare i32 @llvm.eh.typeid.for.p0(ptr) #3

declare void @__cxa_end_catch()

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.umin.i32(i32, i32) #4

; Function Attrs: alwaysinline
define coldcc void @callee(ptr sret(i64) %a2, ptr byval(i76) align 16 %a3, i64 %a, i32 %a1) #5 {
b:
  %v11 = load i76, ptr %a3, align 16
  %v20 = trunc i76 %v11 to i64
  %v27 = lshr i76 %v11, 64
  %v29 = trunc i76 %v27 to i64
  %v38 = call i32 (ptr, ...) @printf(ptr @hex2, i64 %v20, i64 %v29)
  store volatile i76 -8, ptr %a3, align 16
  %v = sext i32 %a1 to i64
  %v2 = mul i64 %a, 31
  %v3 = add nuw nsw i64 %v2, %v
  %v4 = load i32, ptr @turn, align 4
  %v5 = add nuw nsw i32 %v4, 1
  store i32 %v5, ptr @turn, align 4
  %v6 = urem i32 %v4, 2
  %v7 = icmp eq i32 %v6, 0
  br i1 %v7, label %b1, label %b10

b1:                                               ; preds = %b
  %v9 = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %a1, ptr %v9, align 4
  %v8 = sub nsw i32 %v6, 2
  %v10 = icmp sle i32 %v8, %a1
  br i1 %v10, label %b11, label %b29

b11:                                              ; preds = %b1
  %v12 = and i32 %v8, 31
  %v13 = call i32 @llvm.umin.i32(i32 %v12, i32 31)
  %v14 = lshr i32 -1, %v13
  %v15 = icmp samesign eq i32 %v14, 1
  %v16 = icmp sgt i32 %v4, -8
  %v17 = select i1 %v15, i1 %v16, i1 false
  %v18 = icmp eq i32 %v8, 1833993694
  %v19 = or disjoint i1 %v17, %v18
  br i1 %v19, label %b20, label %b27

b20:                                              ; preds = %b11
  %v21 = and i32 %a1, 31
  %v22 = shl nuw nsw i32 %v14, %v21
  %v23 = load i32, ptr @g.1, align 4
  %v24 = add nuw nsw i32 %v22, %v23
  %v25 = icmp samesign ugt i32 %v24, 1
  %v26 = ashr exact i1 %v25, false
  br label %b8

b27:                                              ; preds = %b11
  %v28 = ashr exact i1 %v16, false
  br label %b8

b29:                                              ; preds = %b1
  %v30 = add nuw nsw i32 %v8, -1
  %v31 = add i32 %v30, %v4
  %v32 = shl nuw i32 %v31, 27
  %v33 = icmp samesign ugt i32 %v32, %a1
  %v34 = ashr exact i1 %v33, false
  br label %b8

b8:                                               ; preds = %b29, %b27, %b20
  %v35 = phi i1 [ %v26, %b20 ], [ %v28, %b27 ], [ %v34, %b29 ]
  %v36 = zext i1 %v35 to i64
  %v37 = call i32 (ptr, ...) @printf(ptr @hex1, i64 %v36)
  call void @__cxa_throw(ptr %v9, ptr @_ZTIi, ptr null)
  unreachable

b10:                                              ; preds = %b
  store i64 %v3, ptr %a2, align 8
  ret void
}

; Function Attrs: noinline
define coldcc void @thunk(ptr sret(i64) %a, ptr byval(i76) align 16 %a3, i64 %a1, i32 %a2) #0 {
b:
  %v = load i76, ptr %a3, align 16
  %v4 = trunc i76 %v to i64
  %v5 = lshr i76 %v, 64
  %v6 = trunc i76 %v5 to i64
  %v7 = call i32 (ptr, ...) @printf(ptr @hex2, i64 %v4, i64 %v6)
  store volatile i76 2, ptr %a3, align 16
  musttail call coldcc void @callee(ptr sret(i64) %a, ptr byval(i76) align 16 @original, i64 %a1, i32 %a2)
  ret void
}

attributes #0 = { noinline }
attributes #1 = { noinline optnone }
attributes #2 = { "gc-leaf-function" }
attributes #3 = { nounwind memory(none) }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { alwaysinline }

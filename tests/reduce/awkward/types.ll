; Casts that a change of type makes invalid, indices wider than a word, a signature that must stay,
; and an intrinsic that the parser mistakes for an obsolete one once it is misnamed.
@g = global <4 x i16> <i16 1, i16 2, i16 3, i16 4>

define i64 @main(i64 %count, ptr %callee) {
  %called = call i64 %callee(i64 %count)
  %slot = alloca [4 x i16], i128 18446744073709551617
  %part = getelementptr [4 x i16], ptr %slot, i128 -1, i128 -2
  %lanes = load <4 x i16>, ptr @g
  %bytes = load <8 x i8>, ptr @g
  %zeros = call <8 x i8> @llvm.ctlz.v8i8(<8 x i8> %bytes, i1 true)
  store <8 x i8> %zeros, ptr @g
  %lane = extractelement <4 x i16> %lanes, i128 -1
  store i16 %lane, ptr %part
  %halves = bitcast <4 x i16> %lanes to <2 x float>
  %whole = bitcast <2 x float> %halves to double
  %rounded = fptosi double %whole to i64
  %short = bitcast i16 %lane to half
  %longer = fpext half %short to float
  store float %longer, ptr %slot
  %sum = add i64 %rounded, %called
  ret i64 %sum
}

declare <8 x i8> @llvm.ctlz.v8i8(<8 x i8>, i1)

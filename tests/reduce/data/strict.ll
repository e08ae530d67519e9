@format = private constant [7 x i8] c"%d %g\0A\00"
@start = global i32 7

declare i32 @printf(ptr, ...)

define i32 @main() strictfp {
  %whole = load i32, ptr @start
  %real = call double @llvm.experimental.constrained.sitofp.f64.i32(i32 %whole, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %root = call double @llvm.experimental.constrained.sqrt.f64(double %real, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %less = call i1 @llvm.experimental.constrained.fcmps.f64(double %root, double %real, metadata !"ult", metadata !"fpexcept.strict") strictfp
  %scaled = call double @llvm.experimental.constrained.ldexp.f64.i32(double %root, i32 %whole, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %rest = call double @llvm.experimental.constrained.fsub.f64(double %scaled, double %real, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %flag = zext i1 %less to i32
  %shown = call i32 (ptr, ...) @printf(ptr @format, i32 %flag, double %rest) strictfp
  ret i32 0
}

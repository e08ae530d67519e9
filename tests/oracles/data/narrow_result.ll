; config: passes=none codegen=O2 cpu=x86-64 flags=-enable-patchpoint-liveness=0
; The result's register is widened without an instruction.
@format = private constant [5 x i8] c"%lx\0A\00"

declare i32 @printf(ptr, ...)
declare i32 @llvm.experimental.patchpoint.i32(i64, i32, ptr, i32, ...)

define i32 @main() {
  %narrow = call anyregcc i32 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i32(i64 0, i32 8, ptr null, i32 0)
  %wide = zext i32 %narrow to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %wide)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"
@cell = dso_local global i32 0

declare i32 @printf(ptr, ...)

define i32 @main() {
  %start = load volatile i32, ptr @cell
  %sum = add i32 %start, 41
  store volatile i32 %sum, ptr @cell
  %read = load volatile i32, ptr @cell
  %shown = call i32 (ptr, ...) @printf(ptr @format, i32 %read)
  ret i32 3
}

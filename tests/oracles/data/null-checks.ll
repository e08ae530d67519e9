@object = global [2 x i32] [i32 3, i32 40]

define i32 @field(ptr %object) noinline {
  %is_null = icmp eq ptr %object, null
  br i1 %is_null, label %missing, label %present, !make.implicit !0

missing:
  ret i32 2

present:
  %address = getelementptr i32, ptr %object, i64 1
  %value = load i32, ptr %address
  ret i32 %value
}

define i32 @main() {
  %one = call i32 @field(ptr @object)
  %other = call i32 @field(ptr null)
  %sum = add i32 %one, %other
  ret i32 %sum
}

!0 = !{}

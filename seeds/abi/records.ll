; Records passed by value, by pointer and as first-class aggregates, and returned both ways.
%span = type { i64, i32, i16 }

@format = private constant [11 x i8] c"%ld %d %d\0A\00"
@first = global %span { i64 900, i32 17, i16 -4 }

define internal { i64, i32 } @ends(ptr %span) noinline {
  %from = load i64, ptr %span
  %length.at = getelementptr inbounds %span, ptr %span, i64 0, i32 1
  %length = load i32, ptr %length.at
  %half = insertvalue { i64, i32 } zeroinitializer, i64 %from, 0
  %both = insertvalue { i64, i32 } %half, i32 %length, 1
  ret { i64, i32 } %both
}

define void @shift(ptr sret(%span) align 8 %out, ptr byval(%span) align 8 %in, i64 %by) noinline {
  %from = load i64, ptr %in
  %moved = add i64 %from, %by
  store i64 %moved, ptr %in
  %whole = load %span, ptr %in
  store %span %whole, ptr %out
  ret void
}

define i32 @main() {
  %shifted = alloca %span
  store %span zeroinitializer, ptr %shifted
  call void @shift(ptr sret(%span) align 8 %shifted, ptr byval(%span) align 8 @first, i64 55)
  %new = call { i64, i32 } @ends(ptr %shifted)
  %old = call { i64, i32 } @ends(ptr @first)
  %new.from = extractvalue { i64, i32 } %new, 0
  %new.length = extractvalue { i64, i32 } %new, 1
  %old.from = extractvalue { i64, i32 } %old, 0
  %old.low = trunc i64 %old.from to i32
  call i32 (ptr, ...) @printf(ptr @format, i64 %new.from, i32 %new.length, i32 %old.low)
  ret i32 0
}

declare i32 @printf(ptr, ...)

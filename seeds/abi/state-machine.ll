; Two states that hand control to each other with guaranteed tail calls.
@format = private constant [9 x i8] c"%ld %ld\0A\00"
@start = global i64 11

define i64 @halve(i64 %n, i64 %trail) noinline {
  %half = lshr i64 %n, 1
  %marked = mul i64 %trail, 3
  %r = musttail call i64 @choose(i64 %half, i64 %marked)
  ret i64 %r
}

define i64 @choose(i64 %n, i64 %trail) noinline {
entry:
  %done = icmp ult i64 %n, 2
  br i1 %done, label %stop, label %step
step:
  %low = and i64 %n, 1
  %marked = add i64 %trail, %low
  %r = musttail call i64 @halve(i64 %n, i64 %marked)
  ret i64 %r
stop:
  ret i64 %trail
}

define i32 @main() {
  %n = load volatile i64, ptr @start
  %r = call i64 @choose(i64 %n, i64 5)
  call i32 (ptr, ...) @printf(ptr @format, i64 %r, i64 %n)
  ret i32 0
}

declare i32 @printf(ptr, ...)

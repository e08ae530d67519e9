; More integer and floating arguments than there are registers, handed down two calls.
@format = private constant [12 x i8] c"%ld %a %ld\0A\00"
@start = global i64 41

define internal i64 @weigh(i64 %a, i32 %b, double %x, i16 signext %c, i64 %d, float %y, i8 zeroext %e, i64 %f, i32 %g, i64 %h) noinline {
  %b.wide = sext i32 %b to i64
  %c.wide = sext i16 %c to i64
  %e.wide = zext i8 %e to i64
  %g.wide = zext i32 %g to i64
  %ab = mul i64 %a, %b.wide
  %cd = sub i64 %c.wide, %d
  %ef = xor i64 %e.wide, %f
  %gh = mul i64 %g.wide, %h
  %y.wide = fpext float %y to double
  %xy = fsub double %x, %y.wide
  call i32 (ptr, ...) @printf(ptr @format, i64 %ab, double %xy, i64 %cd)
  %sum = add i64 %ef, %gh
  ret i64 %sum
}

define i64 @spread(i64 %n, double %x) noinline {
  %b = trunc i64 %n to i32
  %d = shl i64 %n, 33
  %r = call i64 @weigh(i64 %n, i32 %b, double %x, i16 signext -300, i64 %d, float 2.5, i8 zeroext 200, i64 -7, i32 %b, i64 1000003)
  %kept = add i64 %r, %d
  ret i64 %kept
}

define i32 @main() {
  %n = load volatile i64, ptr @start
  %x = sitofp i64 %n to double
  %r = call i64 @spread(i64 %n, double %x)
  call i32 (ptr, ...) @printf(ptr @format, i64 %r, double %x, i64 %n)
  ret i32 0
}

declare i32 @printf(ptr, ...)

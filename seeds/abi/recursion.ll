; Recursion that keeps an integer and a double alive across each call.
@format = private constant [7 x i8] c"%d %a\0A\00"
@depth = global i32 3

define internal fastcc i32 @descend(i32 %depth, double %weight) noinline {
entry:
  %bottom = icmp eq i32 %depth, 0
  br i1 %bottom, label %done, label %deeper
deeper:
  %less = sub i32 %depth, 1
  %lighter = fmul double %weight, 0.75
  %below = call fastcc i32 @descend(i32 %less, double %lighter)
  call i32 (ptr, ...) @printf(ptr @format, i32 %below, double %weight)
  %scaled = mul i32 %below, 7
  %sum = add i32 %scaled, %depth
  br label %done
done:
  %r = phi i32 [ 2, %entry ], [ %sum, %deeper ]
  ret i32 %r
}

define i32 @main() {
  %depth = load volatile i32, ptr @depth
  %r = call fastcc i32 @descend(i32 %depth, double 12.0)
  %status = and i32 %r, 63
  ret i32 %status
}

declare i32 @printf(ptr, ...)

define i32 @quotient(i32 %x, i32 %y) {
  %odd = or i32 %y, 1
  %q = udiv i32 %x, %odd
  ret i32 %q
}

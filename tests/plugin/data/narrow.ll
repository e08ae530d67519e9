define i32 @difference(i8 %a, i16 %b) {
  %x = zext i8 %a to i32
  %y = zext i16 %b to i32
  %d = sub i32 %x, %y
  ret i32 %d
}

define i8 @offset(i8 %x) {
  %a = add i8 %x, 100
  %b = add nsw i8 %a, 1
  ret i8 %b
}

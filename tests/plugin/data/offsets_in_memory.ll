define i8 @offset(i8 %x) {
  %slot = alloca i8
  %a = add i8 %x, 100
  store i8 %a, ptr %slot
  %loaded = load i8, ptr %slot
  %b = add nsw i8 %loaded, 1
  ret i8 %b
}

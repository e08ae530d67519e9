@stdout = external global ptr

declare i64 @fwrite(ptr, i64, i64, ptr)

define linkonce void @library.show(i32 %number) noinline optnone {
  %byte = alloca i32
  %digit = add i32 %number, 48
  store i32 %digit, ptr %byte
  %file = load ptr, ptr @stdout
  %written = call i64 @fwrite(ptr %byte, i64 1, i64 1, ptr %file)
  ret void
}

define i32 @square(i32 %x) {
  %product = mul i32 %x, %x
  ret i32 %product
}

define i32 @main() {
  %nine = call i32 @square(i32 3)
  call void @library.show(i32 %nine)
  ret i32 0
}

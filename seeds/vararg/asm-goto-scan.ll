; A loop over a list whose tests are asm gotos. One has an output, and the other closes the loop.
@format = private constant [7 x i8] c"%d %d\0A\00"

define i32 @first_with_bit(i32 %bit, ...) noinline {
entry:
  %list = alloca { i32, i32, ptr, ptr }
  call void @llvm.va_start.p0(ptr %list)
  br label %loop
loop:
  %seen = phi i32 [ 0, %entry ], [ %mixed, %test ]
  %value = va_arg ptr %list, i32
  %mixed = callbr i32 asm "roll $$3, $0\0Axorl $1, $0\0Atestl $1, $1\0Ajz ${3:l}", "=&r,r,0,!i,~{flags}"(i32 %value, i32 %seen)
          to label %test [label %done]
test:
  callbr void asm sideeffect "btl $1, $0\0Ajnc ${2:l}", "r,r,!i,~{flags}"(i32 %value, i32 %bit)
          to label %done [label %loop]
done:
  %found = phi i32 [ -1, %loop ], [ %value, %test ]
  %digest = phi i32 [ %seen, %loop ], [ %mixed, %test ]
  call void @llvm.va_end.p0(ptr %list)
  call i32 (ptr, ...) @printf(ptr @format, i32 %found, i32 %digest)
  ret i32 %digest
}

define i32 @main() {
  %a = call i32 (i32, ...) @first_with_bit(i32 4, i32 3, i32 8, i32 100, i32 7, i32 2, i32 49, i32 0)
  call i32 (i32, ...) @first_with_bit(i32 30, i32 %a, i32 1, i32 0)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

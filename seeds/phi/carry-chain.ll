; Adds two-word numbers in inline assembly, with tied, early-clobber, memory and flag operands.
@format = private constant [13 x i8] c"%lx %lx %ld\0A\00"
@addends = global [3 x i64] [i64 -3, i64 9, i64 -6148914691236517206]
@overflows = global i64 0

define i64 @accumulate(i64 %start, i64 %scale) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %low = phi i64 [ %start, %entry ], [ %new.low, %loop ]
  %high = phi i64 [ -2, %entry ], [ %new.high, %loop ]
  %at = getelementptr i64, ptr @addends, i64 %i
  %sum = call { i64, i64, i8 } asm "addq $3, $0\0Aadcq $4, $1", "=&r,=r,={@ccc},*m,ir,0,1,~{flags}"(ptr elementtype(i64) %at, i64 %i, i64 %low, i64 %high) nounwind
  %new.low = extractvalue { i64, i64, i8 } %sum, 0
  %new.high = extractvalue { i64, i64, i8 } %sum, 1
  %carry = extractvalue { i64, i64, i8 } %sum, 2
  %wide = zext i8 %carry to i64
  call void asm sideeffect "lock addq $1, $0", "=*m,r,*m,~{flags}"(ptr elementtype(i64) @overflows, i64 %wide, ptr elementtype(i64) @overflows) nounwind
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %done
done:
  %product = call { i64, i64 } asm inteldialect "mul $3", "={ax},={dx},0,r,~{flags}"(i64 %new.low, i64 %scale) nounwind memory(none)
  %upper = extractvalue { i64, i64 } %product, 1
  %count = load i64, ptr @overflows
  call i32 (ptr, ...) @printf(ptr @format, i64 %upper, i64 %new.high, i64 %count)
  ret i64 %new.low
}

define i32 @main() {
  %first = call i64 @accumulate(i64 5, i64 1000003)
  call i64 @accumulate(i64 %first, i64 -7)
  ret i32 0
}

declare i32 @printf(ptr, ...)

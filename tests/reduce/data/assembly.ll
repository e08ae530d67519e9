@format = private constant [5 x i8] c"%ld\0A\00"

define i32 @main() {
entry:
  %both = call { i64, i64 } asm alignstack "addq $3, $0\0Anotq %rsi", "=r,=r,r,r,0,~{r12},~{rsi},~{flags}"(i64 77, i64 2, i64 40)
  %sum = extractvalue { i64, i64 } %both, 0
  callbr void asm "testq $0, $0\0Ajnz ${2:l}", "r,!i,!i,~{flags}"(i64 %sum)
          to label %done [label %done, label %show]
show:
  call i32 (ptr, ...) @printf(ptr @format, i64 %sum)
  br label %done
done:
  %status = phi i32 [ 1, %entry ], [ 1, %entry ], [ 0, %show ]
  ret i32 %status
}

declare i32 @printf(ptr, ...)

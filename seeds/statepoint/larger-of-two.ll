; References go down as arguments and come back as a result, through two managed frames.
@format = private constant [9 x i8] c"%ld %ld\0A\00"
@start = global i64 23

define ptr addrspace(1) @larger(ptr addrspace(1) %a, ptr addrspace(1) %b) noinline gc "statepoint-example" {
  %a.value = load i64, ptr addrspace(1) %a
  %b.value = load i64, ptr addrspace(1) %b
  %a.wins = icmp sgt i64 %a.value, %b.value
  %winner = select i1 %a.wins, ptr addrspace(1) %a, ptr addrspace(1) %b
  call void @dv_gc_collect() [ "deopt"(i64 %a.value, ptr addrspace(1) %b) ]
  %sum = add i64 %a.value, %b.value
  store i64 %sum, ptr addrspace(1) %winner
  ret ptr addrspace(1) %winner
}

define i32 @main() gc "statepoint-example" {
  %n = load volatile i64, ptr @start
  %a = call ptr addrspace(1) @dv_gc_alloc(i64 16)
  %b = call ptr addrspace(1) @dv_gc_alloc(i64 16)
  store i64 %n, ptr addrspace(1) %a
  store i64 58, ptr addrspace(1) %b
  %winner = call ptr addrspace(1) @larger(ptr addrspace(1) %a, ptr addrspace(1) %b)
  %won = load i64, ptr addrspace(1) %winner
  %lost = load i64, ptr addrspace(1) %a
  call i32 (ptr, ...) @printf(ptr @format, i64 %won, i64 %lost)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare ptr addrspace(1) @dv_gc_alloc(i64) "gc-leaf-function"
declare void @dv_gc_collect()

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 preserve-none-byval-not-copied.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "1\n1\n"
// Actual:   exit status 0, after printing "1\n0\n"

#include <stdio.h>

typedef struct __attribute__((packed, may_alias, aligned(1))) { char a; short b; char c[1]; } memory4_1;
typedef char *ptr;
typedef unsigned int u32;
typedef u32 u32_at4 __attribute__((may_alias, aligned(4)));

__attribute__((preserve_none)) void f1(memory4_1);
u32 g1 = 1u;

int main(void) {
    _Bool v1, v1_next;
    v1_next = 1;
    goto bb1;
bb1:
    v1 = v1_next;
    f1(*(memory4_1 *)(ptr)&g1);
    v1_next = 0;
    if (v1) goto bb1;
    goto bb2;
bb2:
    return 0u;
}

__attribute__((preserve_none)) void f1(memory4_1 a1_passed) {
    ptr a1 = (ptr)&a1_passed;
    u32 v1;
    v1 = *(u32_at4 *)a1;
    printf("%d\n", (int)v1);
    *(u32_at4 *)a1 = 0u;
    return;
}

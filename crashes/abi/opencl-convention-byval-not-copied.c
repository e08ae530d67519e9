// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 opencl-convention-byval-not-copied.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "1\n"
// Actual:   exit status 0, after printing "0\n"

#include <stdio.h>

typedef unsigned int u32;
typedef struct __attribute__((packed, may_alias, aligned(1))) { char a; short b; char c[1]; } memory4_1;
typedef char *ptr;
typedef u32 u32_at4 __attribute__((may_alias, aligned(4)));

__attribute__((intel_ocl_bicc)) void f1(memory4_1);
u32 g1 = 1u;

int main(void) {
    u32 v1;
    f1(*(memory4_1 *)(ptr)&g1);
    v1 = g1;
    printf("%d\n", (int)v1);
    return 0u;
}

__attribute__((intel_ocl_bicc)) void f1(memory4_1 a1_passed) {
    ptr a1 = (ptr)&a1_passed;
    *(u32_at4 *)a1 = 0u;
    return;
}

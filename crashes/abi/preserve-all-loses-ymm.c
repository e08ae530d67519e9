// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O1 -march=x86-64-v3 preserve-all-loses-ymm.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "0\n2\n"
// Actual:   exit status 0, after printing "0\n0\n"

#include <stdio.h>

typedef unsigned long u64;
typedef u64 u64x8 __attribute__((ext_vector_type(8)));
typedef char *ptr;
typedef u64 u64_at8 __attribute__((may_alias, aligned(8)));
typedef unsigned int u32;

__attribute__((preserve_all)) void f1(void);
u64x8 g1 = {0ul, 0ul, 0ul, 0ul, 0ul, 0ul, 0ul, 2ul};
u64x8 g2 = {};

int main(void) {
    u64x8 v1;
    u64 v2;
    v1 = g1;
    f1();
    g2 = v1;
    v2 = *(u64_at8 *)((ptr)&g2 + 56);
    printf("%ld\n", (long)v2);
    return 0u;
}

__attribute__((weak))
__attribute__((preserve_all)) void f1(void) {
    printf("%ld\n", (long)0ul);
    return;
}

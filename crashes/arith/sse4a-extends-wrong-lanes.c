// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 -march=amdfam10 sse4a-extends-wrong-lanes.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "32768\n"
// Actual:   exit status 0, after printing "0\n"

#include <stdio.h>

typedef unsigned short u16;
typedef u16 u16x8 __attribute__((ext_vector_type(8)));
typedef unsigned long u64;
typedef u64 u64x8 __attribute__((ext_vector_type(8)));
typedef char *ptr;
typedef u64 u64_at8 __attribute__((may_alias, aligned(8)));
typedef unsigned int u32;

u16x8 g2 = {(u16)0, (u16)0, (u16)0, (u16)0, (u16)0, (u16)0, (u16)0, (u16)32768};
u64x8 g1 = {};

int main(void) {
    u16x8 v1;
    u64x8 v2;
    u64 v3;
    v1 = g2;
    v2 = __builtin_convertvector(v1, u64x8);
    g1 = v2;
    v3 = *(u64_at8 *)((ptr)&g1 + 56);
    printf("%ld\n", (long)v3);
    return 0u;
}

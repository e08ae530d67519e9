// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 instcombine-trunc-of-vector-bits.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "4294967296\n"
// Actual:   exit status 0, after printing "0\n"

#include <stdio.h>

typedef unsigned _BitInt(48) u48;
typedef unsigned int u32;
typedef u32 u32x3 __attribute__((ext_vector_type(3)));
typedef unsigned _BitInt(96) u96;
typedef unsigned long u64;

u48 f1(u32x3);

u48 f1(u32x3 a1) {
    u32x3 v1;
    u96 v2;
    u48 v3;
    v1 = a1 & (u32x3){0u, 1u, 0u};
    v2 = 0;
    __builtin_memcpy(&v2, (u32x3[]){v1}, 12);
    v3 = (u48)v2;
    return v3;
}

int main(void) {
    u48 v1;
    u64 v2;
    v1 = f1((u32x3){0u, 1u, 1u});
    v2 = (u64)v1;
    printf("%ld\n", (long)v2);
    return 0u;
}

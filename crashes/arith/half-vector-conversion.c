// diverge wrote this program from reduced IR, and clang 19 showed the bug on it:
//
//   clang -O0 -mf16c half-vector-conversion.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "0\n"
// Actual:   exit status 0, after printing "-2147483648\n"

#include <stdio.h>

typedef unsigned int u32;
typedef u32 u32x2 __attribute__((ext_vector_type(2)));
typedef _Float16 half;
typedef half halfx2 __attribute__((ext_vector_type(2)));
typedef signed int s32;
typedef s32 s32x2 __attribute__((ext_vector_type(2)));

u32x2 g1 = {};

int main(void) {
    u32x2 v1;
    halfx2 v2;
    u32x2 v3;
    u32 v4;
    v1 = g1;
    v2 = __builtin_convertvector(v1, halfx2);
    v3 = __builtin_convertvector(v2, u32x2);
    v4 = v3[0u];
    printf("%d\n", (int)v4);
    return 0u;
}

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 instcombine-sitofp-bits.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "0\n"
// Actual:   exit status 0, after printing "1\n"

#include <stdio.h>

typedef unsigned int u32;
typedef unsigned long u64;
typedef signed char s8;
typedef signed long s64;

double f1(_Bool);

int main(void) {
    double v1;
    v1 = f1(0);
    printf("%g\n", v1);
    return 0u;
}

double f1(_Bool a1) {
    double v1;
    u64 v2;
    _Bool v3;
    double v4;
    v1 = (double)(-(s8)a1);
    v2 = __builtin_bit_cast(u64, v1);
    v3 = (s64)v2 <= (s64)0ul;
    v4 = v3 ? 0.0 : 1.0;
    return v4;
}

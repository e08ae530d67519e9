// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 wide-sitofp-overflow.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "-inf\n"
// Actual:   exit status 0, after printing "-0.5\n"

#include <stdio.h>

typedef unsigned _BitInt(256) u256;
typedef signed _BitInt(256) s256;
typedef unsigned int u32;

int main(void) {
    float v1;
    double v2;
    v1 = (float)((s256)(volatile u256){(u256)0x8000000000000000000000000000000000000000000000000000000000000001uwb});
    v2 = (double)v1;
    printf("%g\n", v2);
    return 0u;
}

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 wide-uitofp-fp80-sign.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "1.15792e+77\n"
// Actual:   exit status 0, after printing "-1.15792e+77\n"

#include <stdio.h>

typedef long double fp80;
typedef unsigned _BitInt(256) u256;
typedef unsigned int u32;

int main(void) {
    fp80 v1;
    double v2;
    v1 = (fp80)((volatile u256){(u256)0xffffffffffffffffffffffffffffffffffffffffffffffff0000000000000000uwb});
    v2 = (double)v1;
    printf("%g\n", v2);
    return 0u;
}

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 -mllvm -global-isel -mcmodel=large -mllvm -global-isel-abort=0 preserve-most-result.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "1\n"
// Actual:   exit status 0, after printing "0\n"

#include <stdio.h>

typedef unsigned int u32;

__attribute__((preserve_most)) _Bool f1(void);

int main(void) {
    _Bool v1;
    u32 v2;
    v1 = f1();
    v2 = (u32)v1;
    printf("%d\n", (int)v2);
    return 0u;
}

__attribute__((preserve_most)) _Bool f1(void) {
    return 1;
}

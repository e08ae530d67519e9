// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 preserve-most-musttail-argument.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "1\n"
// Actual:   exit status 0, after printing "0\n"

#include <stdio.h>

typedef unsigned int u32;

__attribute__((preserve_most)) void f1(u32);
__attribute__((preserve_most)) void f2(u32);

int main(void) {
    f2(0u);
    return 0u;
}

__attribute__((preserve_most)) void f1(u32 a1) {
    printf("%d\n", (int)a1);
    return;
}

__attribute__((preserve_most)) void f2(u32 a1) {
    __attribute__((musttail)) return f1(1u);
}

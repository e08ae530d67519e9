// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 -mllvm -global-isel -mllvm -global-isel-abort=0 win64cc-shadow-space.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "1\n"
// Actual:   exit status 0, after printing "0\n"

#include <stdio.h>

typedef unsigned int u32;

__attribute__((ms_abi)) void f1(u32, u32, u32, u32, u32);

int main(void) {
    f1(0u, 0u, 0u, 0u, 1u);
    return 0u;
}

__attribute__((ms_abi)) void f1(u32 a1, u32 a2, u32 a3, u32 a4, u32 a5) {
    printf("%d\n", (int)a5);
    return;
}

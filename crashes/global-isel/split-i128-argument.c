// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 -mllvm -global-isel -mllvm -global-isel-abort=0 split-i128-argument.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "1\n"
// Actual:   exit status 0, after printing "0\n"

#include <stdio.h>

typedef char *ptr;
typedef unsigned __int128 u128;
typedef unsigned int u32;

void f1(ptr, u128, u128, u128, _Bool);

int main(void) {
    f1((ptr)0, (u128)0, (u128)0, (u128)1, 0);
    return 0u;
}

__attribute__((weak))
void f1(ptr a1, u128 a2, u128 a3, u128 a4, _Bool a5) {
    u128 v1;
    u32 v2;
    v1 = a5 ? (volatile u128){(u128)0} : (volatile u128){(u128)1};
    v2 = (u32)v1;
    printf("%d\n", (int)v2);
    return;
}

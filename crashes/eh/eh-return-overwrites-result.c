// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 eh-return-overwrites-result.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "1\n"
// Actual:   exit status 0, after printing "2111263040\n"

#include <stdio.h>

typedef unsigned int u32;
typedef unsigned long u64;
typedef char *ptr;

u32 f1(_Bool);

int main(void) {
    u32 v1;
    v1 = f1(0);
    printf("%d\n", (int)v1);
    return 0u;
}

u32 f1(_Bool a1) {
    if (a1) goto bb1;
    goto bb2;
bb1:
    __builtin_eh_return(0ul, (ptr)0);
    return 0u;
bb2:
    return 1u;
}

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 globalopt-allocation-twice.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "0\n"
// Actual:   exit status 0, after printing "1\n"

#include <stdio.h>
#include <stdlib.h>

typedef char *ptr;
typedef unsigned int u32;
typedef u32 u32_at4 __attribute__((may_alias, aligned(4)));
typedef unsigned long u64;

void f1(void);
static ptr g1 = (ptr)0;

int main(void) {
    ptr v1;
    ptr v2;
    u32 v3;
    f1();
    v1 = g1;
    f1();
    *(u32_at4 *)v1 = 1u;
    v2 = g1;
    v3 = *(u32_at4 *)v2;
    printf("%d\n", (int)v3);
    return 0u;
}

void f1(void) {
    ptr v1;
    v1 = calloc(10ul, 1ul);
    g1 = v1;
    return;
}

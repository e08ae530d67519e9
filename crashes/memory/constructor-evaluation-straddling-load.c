// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 constructor-evaluation-straddling-load.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "20\n"
// Actual:   exit status 0, after printing "0\n"

#include <stdio.h>

typedef unsigned int u32;
typedef char *ptr;
typedef u32 u32_at1 __attribute__((may_alias, aligned(1)));
typedef u32 u32_at4 __attribute__((may_alias, aligned(4)));
typedef u32 u32_at2 __attribute__((may_alias, aligned(2)));
typedef struct { u32 f0; u32 f1; u32 f2; } record1;

void f1(void);
record1 g1 = {0u, 0u, 5327u};

int main(void) {
    u32 v1;
    v1 = *(u32_at1 *)((ptr)&g1 + 3);
    printf("%d\n", (int)v1);
    return 0u;
}

__attribute__((constructor))
void f1(void) {
    u32 v1;
    *(u32_at4 *)(ptr)&g1 = 0u;
    v1 = *(u32_at2 *)((ptr)&g1 + 6);
    *(u32_at4 *)(ptr)&g1 = v1;
    return;
}

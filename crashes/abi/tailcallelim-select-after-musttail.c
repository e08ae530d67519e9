// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 tailcallelim-select-after-musttail.c -c
//
// clang stops with "error in backend: failed to perform tail call elimination on a call site marked musttail".

#include <stdio.h>

typedef unsigned int u32;
typedef char *ptr;
typedef _Bool _Bool_at1 __attribute__((may_alias, aligned(1)));

u32 f1(void);
static u32 f2(void);
_Bool g1 = 1;

int main(void) {
    u32 v1;
    v1 = f2();
    printf("%d\n", (int)v1);
    return 0u;
}

__attribute__((noinline))
u32 f1(void) {
    return 0u;
}

__attribute__((noinline))
static u32 f2(void) {
    _Bool v1;
    v1 = *(volatile _Bool_at1 *)(ptr)&g1;
    if (v1) goto bb2;
    goto bb1;
bb1:
    f2();
    return 1u;
bb2:;
    __attribute__((musttail)) return f1();
}

// diverge wrote this program from reduced IR, and clang 19 showed the bug on it:
//
//   clang -O2 -mllvm -force-vector-interleave=2 interleaving-ignores-dependence.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "0\n"
// Actual:   exit status 0, after printing "224\n"

#include <stdio.h>

typedef unsigned int u32;
typedef char *ptr;
typedef unsigned char u8;
typedef signed int s32;
typedef u8 u8_at1 __attribute__((may_alias, aligned(1)));
typedef u32 u32_at4 __attribute__((may_alias, aligned(4)));

u32 g1 = 13u;
u8 g2[20] = "\000\000\000\000\000\000\000\000\340";

int main(void) {
    u32 v1;
    u32 v2, v2_next;
    u32 v3;
    ptr v4;
    u8 v5;
    _Bool v6;
    u32 v7;
    ptr v8;
    u32 v9;
    v1 = g1;
    v2_next = 0u;
    goto bb1;
bb1:
    v2 = v2_next;
    v3 = v2 + 1u;
    v4 = ((ptr)&g2 + 1) + (long)((long)(s32)v2 * 1ul);
    v5 = *(u8_at1 *)v4;
    v6 = v2 == v1;
    if (v6) goto bb3;
    goto bb2;
bb2:
    v7 = v2 + 4u;
    v8 = ((ptr)&g2 + 1) + (long)((long)(s32)v7 * 1ul);
    *(u8_at1 *)v8 = v5;
    v2_next = v3;
    goto bb1;
bb3:
    v9 = *(u32_at4 *)((ptr)&g2 + 16);
    printf("%d\n", (int)v9);
    return 0u;
}

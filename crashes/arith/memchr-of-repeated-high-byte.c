// diverge wrote this program from reduced IR, and clang 23 showed the bug on it:
//
//   clang -O2 memchr-of-repeated-high-byte.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "1\n"
// Actual:   exit status 0, after printing "0\n"

#include <string.h>
#include <stdio.h>

typedef unsigned int u32;
typedef char *ptr;
typedef unsigned long u64;
typedef unsigned char u8;

u32 g1 = 0u;
static const u8 g_1[2] = "\200\200";

int main(void) {
    u32 v1;
    ptr v2;
    _Bool v3;
    u32 v4;
    v1 = g1;
    v2 = memchr((void *)(ptr)&g_1, v1, 2ul);
    v3 = v2 == (ptr)0;
    v4 = v3 ? 1u : 0u;
    printf("%d\n", (int)v4);
    return 0u;
}

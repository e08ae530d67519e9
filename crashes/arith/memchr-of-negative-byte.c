// diverge wrote this program from reduced IR, and clang 19 showed the bug on it:
//
//   clang -O2 memchr-of-negative-byte.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "0\n"
// Actual:   exit status 0, after printing "1\n"

#include <string.h>
#include <stdio.h>

typedef unsigned int u32;
typedef char *ptr;
typedef unsigned long u64;
typedef unsigned char u8;

void f1(u32);
static const u8 g_1[5] = "[\377ZZ\001";

int main(void) {
    f1(0xffffffffu);
    return 0u;
}

void f1(u32 a1) {
    ptr v1;
    _Bool v2;
    u32 v3;
    v1 = memchr((void *)(ptr)&g_1, a1, 3ul);
    v2 = v1 == (ptr)0;
    v3 = (u32)v2;
    printf("%d\n", (int)v3);
    return;
}

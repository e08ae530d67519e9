// diverge wrote this program from reduced IR, and clang 23 showed the bug on it:
//
//   clang -O2 -mllvm -global-isel -mllvm -global-isel-abort=0 odd-width-store.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "-1433664600349563648\n"
// Actual:   exit status 0, after printing "-1433664600351440896\n"

#include <stdio.h>

typedef unsigned long u64;
typedef unsigned _BitInt(48) u48;
typedef char *ptr;
typedef u64 u64_at8 __attribute__((may_alias, aligned(8)));
typedef unsigned int u32;

u64 g1[3] = {0ul, 0ul, 0xec1a99a4511ca57dul};

int main(void) {
    u64 v1;
    __builtin_memcpy(((ptr)&g1 + 11), (u48[]){(u48)0}, 6);
    v1 = *(u64_at8 *)((ptr)&g1 + 16);
    printf("%ld\n", (long)v1);
    return 0u;
}

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 no-caller-saved-sret-clobbers-rax.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "0\n"
// Actual:   exit status 0, after printing "1054731764\n"

#include <stdio.h>

typedef unsigned int u32;
typedef struct __attribute__((packed, may_alias, aligned(1))) { char a; short b; char c[1]; } memory4_1;
typedef char *ptr;

__attribute__((no_caller_saved_registers)) memory4_1 f1(u32);
u32 g1 = 0u;
u32 g2 = 0u;

int main(void) {
    u32 v1;
    v1 = g1;
    *(memory4_1 *)(ptr)&g2 = f1(0u);
    printf("%d\n", (int)v1);
    return 0u;
}

__attribute__((weak))
__attribute__((no_caller_saved_registers)) memory4_1 f1(u32 a2) {
    memory4_1 result;
    ptr a1 = (ptr)&result;
    return result;
}

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 no-caller-saved-result-overwritten.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "1\n"
// Actual:   exit status 0, after printing "-531177152\n"

#include <stdio.h>

typedef unsigned int u32;

__attribute__((no_caller_saved_registers)) u32 f1(void);

int main(void) {
    u32 v1;
    v1 = f1();
    printf("%d\n", (int)v1);
    return 0u;
}

__attribute__((no_caller_saved_registers)) u32 f1(void) {
    return 1u;
}

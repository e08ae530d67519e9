// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 musttail-indirect-vector.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "2\n"
// Actual:   SIGSEGV, after printing ""

#include <stdio.h>

typedef unsigned int u32;
typedef u32 u32x2 __attribute__((ext_vector_type(2)));
typedef unsigned long u64;

__attribute__((ms_abi)) void f1(u32x2, u64, u64, u32x2, u32x2);
__attribute__((ms_abi)) void f2(u32x2, u64, u64, u32x2, u32x2);

int main(void) {
    f2((u32x2){}, 0ul, 0ul, (u32x2){}, (u32x2){});
    return 0u;
}

__attribute__((ms_abi)) void f1(u32x2 a1, u64 a2, u64 a3, u32x2 a4, u32x2 a5) {
    u64 v1;
    v1 = __builtin_bit_cast(u64, a1);
    printf("%ld\n", (long)v1);
    return;
}

__attribute__((ms_abi)) void f2(u32x2 a1, u64 a2, u64 a3, u32x2 a4, u32x2 a5) {
    __attribute__((musttail)) return f1((u32x2){2u, 0u}, 0ul, 0ul, (u32x2){}, (u32x2){});
}

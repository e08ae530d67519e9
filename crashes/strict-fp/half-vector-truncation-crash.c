// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 -march=x86-64-v3 half-vector-truncation-crash.c -c
//
// clang crashes.

typedef unsigned int u32;
typedef float floatx16 __attribute__((ext_vector_type(16)));
typedef _Float16 half;
typedef half halfx16 __attribute__((ext_vector_type(16)));
typedef u32 u32x16 __attribute__((ext_vector_type(16)));
typedef char *ptr;
typedef u32x16 u32x16_at64 __attribute__((may_alias, aligned(64)));

extern u32x16 g1;

int main(void) {
    return 0u;
}

void f1(void) {
#pragma STDC FENV_ACCESS ON
    floatx16 v_1;
    halfx16 v1;
    u32x16 v2;
    v_1 = (floatx16){};
    v1 = __builtin_convertvector(v_1, halfx16);
    v2 = *(volatile u32x16_at64 *)(ptr)&g1;
    return;
}

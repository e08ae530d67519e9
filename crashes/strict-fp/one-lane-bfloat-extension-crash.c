// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 one-lane-bfloat-extension-crash.c -c
//
// clang crashes.

typedef unsigned int u32;
typedef __bf16 bfloat;
typedef bfloat bfloatx1 __attribute__((ext_vector_type(1)));
typedef double doublex1 __attribute__((ext_vector_type(1)));

int main(void) {
    return 0u;
}

void f1(void) {
#pragma STDC FENV_ACCESS ON
    bfloatx1 v_1;
    doublex1 v1;
    v_1 = (bfloatx1){};
    v1 = __builtin_convertvector(v_1, doublex1);
    return;
}

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 half-frem-crash.c -c
//
// clang stops with "error in backend: unsupported library call operation".

typedef unsigned int u32;
typedef _Float16 half;

int main(void) {
    return 0u;
}

void f1(void) {
#pragma STDC FENV_ACCESS ON
    half v_1;
    half v1;
    v_1 = 0.0f16;
    v1 = __builtin_elementwise_fmod(v_1, 0.0f16);
    return;
}

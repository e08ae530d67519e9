// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 -mllvm -verify-machineinstrs load-hardening-killed-state.c -c
//
// clang stops with "error in backend: Found N machine code errors.".

typedef unsigned int u32;

void f1(_Bool);

int main(void) {
    return 0u;
}

__attribute__((speculative_load_hardening))
void f1(_Bool a1) {
    if (a1) goto bb1;
    goto bb2;
bb1:
    return;
bb2:
    f1(0);
    goto bb1;
}

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 -mllvm -global-isel -mcmodel=large -mllvm -global-isel-abort=0 large-model-constant.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing ""
// Actual:   SIGSEGV, after printing ""

typedef unsigned int u32;

void f1(double);

int main(void) {
    f1(0.0);
    return 0u;
}

void f1(double a1) {
    return;
}

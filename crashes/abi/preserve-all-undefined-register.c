// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 -std=gnu23 -mllvm -verify-machineinstrs preserve-all-undefined-register.c -c
//
// clang stops with "error in backend: Found N machine code errors.".

typedef unsigned int u32;
typedef char *ptr;

void f2(void);

int main(void) {
    return 0u;
}

__attribute__((preserve_all)) void f1(...) {
    f2();
    __builtin_va_start(*(__builtin_va_list *)(ptr)0, 0);
    return;
}

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 -march=x86-64-v3 misaligned-ymm-argument.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing ""
// Actual:   SIGSEGV, after printing ""

typedef unsigned int u32;
typedef u32 u32x8 __attribute__((ext_vector_type(8)));
typedef char *ptr;
typedef u32 u32_at4 __attribute__((may_alias, aligned(4)));

void f1(u32x8, ...);
void f2(u32);

int main(void) {
    f2(1u);
    return 0u;
}

void f1(u32x8 a1, ...) {
    return;
}

void f2(u32 a1) {
    ptr v1;
    v1 = __builtin_alloca_with_align(a1 * 4ul, 32);
    *(u32_at4 *)v1 = 0u;
    f1((u32x8){});
    return;
}

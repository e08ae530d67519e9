// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 maximum-fp80-crash.c -c
//
// clang stops with "error in backend: Cannot select: N: iN = X86ISD::FCMP N, N".

typedef unsigned int u32;
typedef long double fp80;

void f1(u32);

int main(void) {
    return 0u;
}

void f2(fp80 a1) {
    fp80 v1;
    _Bool v2;
    u32 v3;
    v1 = (fp80)(__builtin_elementwise_minimum(a1, 0.0L));
    v2 = (v1 < 0.0L) | (v1 > 0.0L);
    v3 = (u32)v2;
    f1(v3);
    return;
}

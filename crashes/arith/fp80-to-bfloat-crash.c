// diverge wrote this program from reduced IR, and clang 19 showed the bug on it:
//
//   clang -O2 fp80-to-bfloat-crash.c -c
//
// clang stops with "error in backend: Unsupported library call operation!".

typedef unsigned int u32;
typedef long double fp80;
typedef __bf16 bfloat;
typedef unsigned _BitInt(80) u80;

int main(void) {
    return 0u;
}

void f1(fp80 a1) {
    bfloat v1;
    fp80 v2;
    u80 v3;
    u32 v4;
    _Bool v5;
    v1 = (bfloat)a1;
    v2 = (fp80)v1;
    v3 = 0;
    __builtin_memcpy(&v3, (fp80[]){v2}, 10);
    v4 = (u32)v3;
    goto bb1;
bb1:
    v5 = 0u == v4;
    if (v5) goto bb2;
    goto bb1;
bb2:
    return;
}

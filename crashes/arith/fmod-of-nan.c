// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 fmod-of-nan.c -lm -o repro && ./repro
//
// Expected: exit status 0, after printing "1\n"
// Actual:   exit status 0, after printing "0\n"

#include <math.h>
#include <stdio.h>

typedef unsigned int u32;

void f1(u32);

int main(void) {
    f1(0xffffffffu);
    return 0u;
}

void f1(u32 a1) {
    _Bool v1;
    float v2;
    float v3;
    _Bool v4;
    u32 v5;
    v1 = (int)a1 & 1;
    if (v1) goto bb1;
    goto bb2;
bb1:
    v2 = __builtin_bit_cast(float, a1);
    v3 = fmodf(v2, 1.0f);
    v4 = ((0.0f == 0.0f) & (v3 == v3)) == 0;
    v5 = (u32)v4;
    printf("%d\n", (int)v5);
    return;
bb2:
    return;
}

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 -mllvm -enable-ipra ipra-fp80-result-crash.c -c
//
// clang stops with "error in backend: Access past stack top!".

#include <stdio.h>

typedef long double fp80;
typedef unsigned _BitInt(80) u80;
typedef unsigned int u32;

fp80 f1(void);

int main(void) {
    fp80 v1;
    u80 v2;
    u32 v3;
    v1 = f1();
    v2 = 0;
    __builtin_memcpy(&v2, (fp80[]){v1}, 10);
    v3 = (u32)v2;
    printf("%d\n", (int)v3);
    return 0u;
}

fp80 f1(void) {
    return 0.0L;
}

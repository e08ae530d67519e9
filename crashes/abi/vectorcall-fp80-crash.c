// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 vectorcall-fp80-crash.c -c
//
// clang crashes.

typedef unsigned int u32;
typedef long double fp80;
typedef unsigned _BitInt(80) u80;

void f2(u32);

int main(void) {
    return 0u;
}

__attribute__((vectorcall)) void f1(fp80 a1) {
    u80 v1;
    u32 v2;
    v1 = 0;
    __builtin_memcpy(&v1, (fp80[]){a1}, 10);
    v2 = (u32)v1;
    f2(v2);
    return;
}

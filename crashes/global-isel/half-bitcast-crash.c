// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 -mllvm -global-isel -mllvm -global-isel-abort=0 half-bitcast-crash.c -c
//
// clang stops with "error in backend: Cannot emit physreg copy instruction".

typedef _Float16 half;
typedef unsigned short u16;
typedef unsigned int u32;

void f2(u32);

void f1(half a1) {
    u16 v1;
    u32 v2;
    v1 = __builtin_bit_cast(u16, a1);
    v2 = (u32)v1;
    f2(v2);
    return;
}

int main(void) {}

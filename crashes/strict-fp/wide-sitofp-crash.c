// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 wide-sitofp-crash.c -c
//
// clang stops with "error in backend: unsupported library call operation".

typedef unsigned _BitInt(138) u138;
typedef signed _BitInt(138) s138;
typedef unsigned int u32;

int main(void) {
#pragma STDC FENV_ACCESS ON
    u138 v_1;
    double v1;
    v_1 = (u138)0x400000000000000003uwb;
    v1 = (double)(s138)v_1;
    return 0u;
}

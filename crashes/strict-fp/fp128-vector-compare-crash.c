// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 fp128-vector-compare-crash.c -c
//
// clang stops with "error in backend: Do not know how to expand the result of this operator!".

typedef unsigned int u32;
typedef __float128 fp128;
typedef fp128 fp128x2 __attribute__((ext_vector_type(2)));
typedef unsigned char u8;
typedef u8 u8x2 __attribute__((ext_vector_type(2)));

int main(void) {
    return 0u;
}

void f1(void) {
#pragma STDC FENV_ACCESS ON
    fp128x2 v_1;
    u8x2 v1;
    v_1 = (fp128x2){};
    v1 = __builtin_convertvector(((v_1 == v_1) & ((fp128x2){} == (fp128x2){})) == 0, u8x2) & 1;
    return;
}

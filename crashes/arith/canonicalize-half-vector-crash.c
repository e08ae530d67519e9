// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 canonicalize-half-vector-crash.c -c
//
// clang stops with "error in backend: Cannot select: N: vNf16 = fcanonicalize N".

typedef unsigned int u32;
typedef _Float16 half;
typedef half halfx8 __attribute__((ext_vector_type(8)));

int main(void) {
    return 0u;
}

halfx8 f1(void) {
    halfx8 v1;
    v1 = __builtin_convertvector(__builtin_elementwise_canonicalize((halfx8){}), halfx8);
    return v1;
}

// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O0 canonicalize-two-floats-crash.c -c
//
// clang crashes.

typedef unsigned int u32;
typedef float floatx2 __attribute__((ext_vector_type(2)));

int main(void) {
    return 0u;
}

floatx2 f1(void) {
    floatx2 v1;
    v1 = __builtin_convertvector(__builtin_elementwise_canonicalize((floatx2){}), floatx2);
    return v1;
}

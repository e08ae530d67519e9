// diverge wrote this program from reduced IR, and clang 23 showed the bug on it:
//
//   clang -O2 -march=x86-64-v3 wide-vector-shift-crash.c -c
//
// clang crashes.

typedef unsigned int u32;
typedef unsigned __int128 u128;
typedef u128 u128x2 __attribute__((ext_vector_type(2)));
typedef unsigned char u8;
typedef u8 u8x2 __attribute__((ext_vector_type(2)));
typedef unsigned long u64;
typedef u64 u64x4 __attribute__((ext_vector_type(4)));
typedef signed __int128 s128;
typedef s128 s128x2 __attribute__((ext_vector_type(2)));
typedef signed char s8;
typedef s8 s8x2 __attribute__((ext_vector_type(2)));

void f2(u64);

int main(void) {
    return 0u;
}

void f1(u128x2 a1) {
    u8x2 v1;
    u128x2 v2;
    u128x2 v3;
    u64x4 v4;
    u64 v5;
    v1 = __builtin_convertvector(a1 < (u128x2){(u128)128, (u128)128}, u8x2) & 1;
    v2 = (u128x2){(u128)2, (u128)0} >> a1;
    v3 = __builtin_convertvector((-__builtin_convertvector(v1, s8x2)), s128x2) ? v2 : (u128x2){};
    v4 = __builtin_bit_cast(u64x4, v3);
    v5 = v4[0ul];
    f2(v5);
    return;
}

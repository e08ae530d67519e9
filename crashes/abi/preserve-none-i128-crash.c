// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 preserve-none-i128-crash.c -c
//
// clang crashes.

typedef unsigned int u32;
typedef char *ptr;
typedef unsigned __int128 u128;

__attribute__((preserve_none)) void f2(u32, u32, u32, u32, u32, u32, u32, ptr, u32, u32, u32, u128);

int main(void) {
    return 0u;
}

void f1(void) {
    f2(0u, 0u, 0u, 0u, 0u, 0u, 0u, (ptr)0, 0u, 0u, 0u, (u128)0);
    return;
}

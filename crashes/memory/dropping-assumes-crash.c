// diverge wrote this program from reduced IR, and clang 22 showed the bug on it:
//
//   clang -O2 -mllvm -enable-knowledge-retention dropping-assumes-crash.c -c
//
// clang crashes.

typedef char *ptr;
typedef unsigned int u32;
typedef _Bool _Bool_at1 __attribute__((may_alias, aligned(1)));
typedef u32 u32_at4 __attribute__((may_alias, aligned(4)));

void f1(ptr, u32);
u32 g1 = 0u;

int main(void) {
    f1((ptr)&g1, 0u);
    return 0u;
}

__attribute__((noinline))
void f1(ptr a1, u32 a2) {
    u32 v1, v1_next;
    u32 v2;
    _Bool v3;
    v1_next = 0u;
    goto bb1;
bb1:
    v1 = v1_next;
    *(_Bool_at1 *)a1 = 1;
    *(u32_at4 *)a1 = 0u;
    v2 = v1 + 1u;
    v3 = v1 < 3u;
    v1_next = v2;
    if (v3) goto bb1;
    goto bb2;
bb2:
    return;
}

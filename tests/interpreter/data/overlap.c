// Loops that the vectorizer guards with tests for overlap, on pointers that are not captured.
#include <stdio.h>

enum { COUNT = 40 };

static int first[2 * COUNT], second[2 * COUNT];

__attribute__((noinline)) void add(int *to, const int *left, const int *right, int count) {
    for (int i = 0; i < count; i++)
        to[i] = left[i] + right[i] + i;
}

__attribute__((noinline)) void widen(int *to, int *also, const unsigned char *from, int count) {
    for (int i = 0; i < count; i++) {
        to[i] += from[i];
        also[i] ^= from[i];
    }
}

__attribute__((noinline)) void spread(int *a, int *b, int *c, const int *d, const int *e,
                                      int count) {
    for (int i = 0; i < count; i++) {
        a[i] = d[i] + 1;
        b[i] = e[i] + 2;
        c[i] = i;
    }
}

int main(void) {
    static volatile int count = COUNT;
    add(first, second, second, count);
    add(first + 1, first, second, count);
    add(second, first, second + COUNT, count);
    widen(first, second, (unsigned char *)(second + COUNT), count);
    widen(first, first + 3, (unsigned char *)first, count);
    spread(first, first + COUNT, second, second + COUNT, second + 2, count);
    for (int i = 0; i < 2 * COUNT; i++)
        printf("%d %d\n", first[i], second[i]);
    return 0;
}

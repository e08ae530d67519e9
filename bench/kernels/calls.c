// Calls and returns.
#include <stdio.h>

static int paths(int right, int down) {
    return right == 0 || down == 0 ? 1 : paths(right - 1, down) + paths(right, down - 1);
}

int main(void) {
    printf("%d\n", paths(11, 11));
    return 0;
}

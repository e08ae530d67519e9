// Loads and stores.
#include <stdio.h>

enum { LIMIT = 500000 };

static unsigned char composite[LIMIT];

int main(void) {
    int primes = 0;
    for (int number = 2; number < LIMIT; number++) {
        if (composite[number])
            continue;
        primes++;
        for (int multiple = 2 * number; multiple < LIMIT; multiple += number)
            composite[multiple] = 1;
    }
    printf("%d\n", primes);
    return 0;
}

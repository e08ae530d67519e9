// Integer arithmetic in registers.
#include <stdint.h>
#include <stdio.h>

int main(void) {
    uint64_t state = 1;
    for (uint32_t round = 0; round < 1000000; round++) {
        state = (state ^ (state >> 29)) * 0x5851f42d4c957f2dU + round;
        if (state % 7 == 3)
            state = ~state;
    }
    printf("%u\n", (unsigned)state);
    return 0;
}

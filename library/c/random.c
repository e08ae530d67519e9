// rand: the lagged Fibonacci generator of BSD and Linux, so that a seed gives the usual numbers.
#include "library/runtime.h"

enum { LONG_LAG = 31, SHORT_LAG = 3, DISCARDED = 10 * LONG_LAG, MINSTD_FACTOR = 16807 };

static uint32_t history[LONG_LAG];
static unsigned oldest;
static bool is_seeded;

static uint32_t next_word(void) {
    const uint32_t word = history[oldest] += history[(oldest + LONG_LAG - SHORT_LAG) % LONG_LAG];
    oldest = (oldest + 1) % LONG_LAG;
    return word;
}

static void seed_random(unsigned seed) {
    int64_t word = (int32_t)(seed ? seed : 1);
    for (unsigned i = 0; i < LONG_LAG; i++) {
        history[i] = (uint32_t)word;
        word = (word * MINSTD_FACTOR % INT32_MAX + INT32_MAX) % INT32_MAX;
    }
    oldest = SHORT_LAG;
    for (unsigned i = 0; i < DISCARDED; i++)
        next_word();
    is_seeded = true;
}
EXPORT(seed_random, "srand srandom");

static int random_int(void) {
    if (!is_seeded)
        seed_random(1);
    return (int)(next_word() >> 1);
}
EXPORT(random_int, "rand");

static long random_long(void) {
    return random_int();
}
EXPORT(random_long, "random");

// Every clock starts at the same time on each run, and moves on a millisecond whenever it is read.
#include "library/runtime.h"

enum { THOUSAND = 1000, MILLION = 1000000, START_SECONDS = 1000000000 };

struct instant {
    long seconds, fraction;
};

static long read_microseconds(void) {
    static long elapsed;
    return elapsed += THOUSAND;
}
EXPORT(read_microseconds, "clock");

static long read_nanoseconds(void) {
    return ((long)START_SECONDS * MILLION + read_microseconds()) * THOUSAND;
}
EXPORT(read_nanoseconds,
       "_ZNSt6chrono3_V212steady_clock3nowEv _ZNSt6chrono3_V212system_clock3nowEv");

static int read_clock(UNUSED int clock, struct instant *now) {
    const long elapsed = read_microseconds();
    *now = (struct instant){START_SECONDS + elapsed / MILLION, elapsed % MILLION * THOUSAND};
    return 0;
}
EXPORT(read_clock, "clock_gettime");

static int read_time_of_day(struct instant *now, UNUSED void *zone) {
    read_clock(0, now);
    now->fraction /= THOUSAND;
    return 0;
}
EXPORT(read_time_of_day, "gettimeofday");

static long read_seconds(long *copy) {
    const long seconds = START_SECONDS + read_microseconds() / MILLION;
    if (copy)
        *copy = seconds;
    return seconds;
}
EXPORT(read_seconds, "time");

static double seconds_between(long end, long start) {
    return (double)(end - start);
}
EXPORT(seconds_between, "difftime");

// Variadic lists, the C library and loops that vectorize, for comparing with a native run.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct mixed {
    long whole;
    double real;
};
struct large {
    long parts[5];
};
struct flags {
    unsigned low : 3;
    int high : 9;
};

static volatile int count = 100;

static void say(const char *format, ...) {
    va_list list;
    va_start(list, format);
    vprintf(format, list);
    va_end(list);
}

static long double total(int rounds, ...) {
    va_list list;
    va_start(list, rounds);
    long double sum = 0;
    while (rounds--) {
        sum += va_arg(list, int);
        const struct mixed mixed = va_arg(list, struct mixed);
        sum += mixed.whole * mixed.real;
        sum += va_arg(list, long double);
        sum += va_arg(list, struct large).parts[4];
    }
    va_end(list);
    return sum;
}

__attribute__((noinline)) static void blend(short *to, const short *from, int length) {
    for (int i = 0; i < length; i++)
        to[i] = from[i] > 40 ? to[i] + from[i] : to[i] - 1;
}

static const char *name_of(int number) {
    switch (number) {
    case 0:
        return "none";
    case 1:
        return "one";
    case 2:
        return "two";
    case 3:
        return "three";
    default:
        return "many";
    }
}

int main(void) {
    const struct mixed m = {3, 0.5};
    const struct large l = {{1, 2, 3, 4, 5}};
    say("%Lg\n", total(4, 1, m, 0.25L, l, 2, m, 0.5L, l, 3, m, 1.0L, l, 4, m, 2.0L, l));
    say("[%-6s|%6.2s|%c|%%|%+05d|%#x|%hhd|%llu|%*.*f|%a]\n", "ab", "xyz", 'q', 42, 255, 200, -1ULL,
        9, 3, 3.14159, 0.1);

    char text[32];
    const int length = snprintf(text, 8, "%s-%d", name_of(count % 7), count * 1000);
    strncat(strcat(text, "/tail"), "more", 2);
    printf("%s %d %zu %td %td\n", text, length, strlen(text), strrchr(text, '0') - text,
           strstr(text, "il") - text);
    printf("%d %d %zu\n", strncmp(text, "two", 3) == 0, memcmp(text, "twp", 3) < 0,
           strcspn(text, "/"));

    short *first = calloc(count, sizeof *first), *second = malloc(sizeof *second);
    second = realloc(second, count * sizeof *second);
    const int size = count;
    for (int i = 0; i < size; i++)
        second[i] = (short)(i * 7 % 90);
    blend(first, second, size);
    blend(first + 1, first, size - 1);
    unsigned __int128 hash = 0;
    for (int i = 0; i < size; i++)
        hash = hash * 1000003 + (unsigned short)first[i];
    printf("%lx\n", (unsigned long)(hash % 0xfffffffffffffffbUL));
    free(first);
    free(second);

    struct flags flags;
    flags.low = count;
    flags.high = -count;
    int sized[size];
    memset(sized, 1, sizeof sized);
    printf("%d %d %d\n", flags.low, flags.high, sized[size - 1]);
    printf("%.17g %g %ld\n", sqrt(count + 1), fmod(count, 7.5), lround(count / 8.0));
    fputs("to ", stdout);
    fprintf(stdout, "%s", name_of(count % 99));
    putchar('\n');
    return count + 200;
}

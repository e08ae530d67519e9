// A small library, with one edit for each macro.
#include <assert.h>
#include <stdio.h>

#define SEPARATE __attribute__((noinline))

int report(int value);
int note(int value);

#ifdef REORDERED
#define FIRST __attribute__((section(".text.hot")))
#else
#define FIRST
#endif

#ifdef LINES_ADDED
#line 1000
#endif

#ifdef C_API
void LLVMContextCreate(void) {
}
#endif

#ifdef ADDED
int added(int value) {
    return value * value - 7;
}
#endif

static SEPARATE int scale(int value) {
#ifdef STATIC_CHANGED
    value ^= value >> 7;
#endif
    return value * 1234 + value / 7;
}

static SEPARATE int triple(int value) {
    return value * 3;
}

static SEPARATE FIRST int negate(int value) {
    return -value;
}

int combine(int a, int b) {
#ifdef OTHER_CALLEE
    return report(scale(a)) + report(negate(b));
#else
    return report(scale(a)) + report(triple(b));
#endif
}

int classify(int value) {
    assert(value != 99);
    if (report(value) > 3)
        note(11);
    if (report(value + 1) > 4)
        note(12);
    if (report(value + 2) > 5)
        note(13);
#ifdef GROWN
    if (report(value + 30) > 60)
        note(140);
#endif
    if (report(value + 3) > 6)
        note(14);
    if (report(value + 4) > 7)
        note(15);
    if (report(value + 5) > 8)
        note(16);
    return value;
}

int dispatch(int kind, int value) {
    assert(value >= 0);
    switch (kind) {
    case 0:
        return classify(value) + 1;
    case 1:
        return report(value) * 5;
    case 2:
        return note(value) - 9;
    case 3:
        return combine(value, 2) ^ 3;
    case 4:
        return value << 4;
    case 5:
        return value / 11;
    default:
        return 0;
    }
}

FIRST int greet(void) {
#if defined(OTHER_STRING)
    return puts("good evening to you all") + 1;
#elif defined(OTHER_IMPORT)
    return remove("good morning") + 1;
#else
    return puts("good morning") + 1;
#endif
}

FIRST int cost(unsigned index) {
#ifdef OTHER_COST
    static const short costs[] = {65, 66, 67, 68, 69, 71, 71, 72};
#else
    static const short costs[] = {65, 66, 67, 68, 69, 70, 71, 72};
#endif
    return costs[index % 8];
}

int handle(unsigned index, int value) {
#ifdef OTHER_HANDLER
    static int (*const handlers[])(int) = {triple, negate, negate, report};
#else
    static int (*const handlers[])(int) = {triple, negate, triple, report};
#endif
    return handlers[index % 4](value);
}

const char *name_of(unsigned index) {
#ifdef OTHER_NAME
    static const char *const names[] = {"first", "second", "thirty", "fourth"};
#else
    static const char *const names[] = {"first", "second", "third", "fourth"};
#endif
    return names[index % 4];
}

#ifdef OTHER_EXPORTED
const int exported_limits[] = {1, 2, 4, 9};
#else
const int exported_limits[] = {1, 2, 4, 8};
#endif

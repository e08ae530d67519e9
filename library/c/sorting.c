// qsort and bsearch.
#include "library/runtime.h"

typedef int comparison(const void *first, const void *second);

// A merge sort. Programs come to rely on equal elements keeping their order.
static void sort_with(char *items, size_t count, size_t size, comparison *compare, char *spare) {
    if (count < 2)
        return;
    const size_t middle = count / 2 * size, end = count * size;
    sort_with(items, count / 2, size, compare, spare);
    sort_with(items + middle, count - count / 2, size, compare, spare);
    size_t left = 0, right = middle, merged = 0;
    for (; left < middle; merged += size) {
        size_t *from = right < end && compare(items + left, items + right) > 0 ? &right : &left;
        memcpy(spare + merged, items + *from, size);
        *from += size;
    }
    memcpy(items, spare, merged);
}

static void sort(void *items, size_t count, size_t size, comparison *compare) {
    if (count < 2)
        return;
    char *spare = malloc(count * size);
    sort_with(items, count, size, compare, spare);
    free(spare);
}
EXPORT(sort, "qsort");

static const void *search(const void *key, const char *items, size_t count, size_t size,
                          comparison *compare) {
    while (count) {
        const char *middle = items + count / 2 * size;
        const int order = compare(key, middle);
        if (!order)
            return middle;
        items = order > 0 ? middle + size : items;
        count = (count - (order > 0)) / 2;
    }
    return NULL;
}
EXPORT(search, "bsearch");

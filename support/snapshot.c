#include "support/snapshot.h"

#include <fcntl.h>
#include <glib.h>
#include <setjmp.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/rseq.h>
#include <unistd.h>

enum { PAGE = 4096, MOST_RANGES = 512, MOST_BYTES = 32 << 20, LISTING_BYTES = 1 << 17 };

struct range {
    char *start, *end;
};

struct ranges {
    unsigned count;
    struct range items[MOST_RANGES];
};

// In a mapping of its own that is read-only once taken, out of the reach of stray writes.
struct snapshot {
    struct ranges saved, unmapped;
    void *heap_end;
    size_t size;
    _Alignas(PAGE) char bytes[MOST_BYTES];
};

static struct snapshot *snapshot;
static jmp_buf *way_out;
static int exit_status;

static bool add_range(struct ranges *ranges, char *start, char *end) {
    if (start >= end)
        return true;
    if (ranges->count == MOST_RANGES)
        return false;
    ranges->items[ranges->count++] = (struct range){start, end};
    return true;
}

// The kernel writes to a thread's rseq area whenever it likes, and may kill a process that does.
static bool add_saved(char *start, char *end) {
    char *rseq = (char *)__builtin_thread_pointer() + __rseq_offset;
    char *rseq_end = rseq + MAX(__rseq_size, sizeof(struct rseq));
    snapshot->size += end - start;
    if (!__rseq_size || rseq < start || rseq >= end)
        return add_range(&snapshot->saved, start, end);
    return add_range(&snapshot->saved, start, rseq) && add_range(&snapshot->saved, rseq_end, end);
}

// Up to the stack: nothing new is mapped above it, nor in the room that it has to grow.
static bool add_mappings(const char *listing, const char *heap_used) {
    char *previous_end = NULL;
    for (const char *line = listing; strchr(line, '\n'); line = strchr(line, '\n') + 1) {
        char *rest;
        char *start = (char *)(uintptr_t)strtoull(line, &rest, 16);
        char *end = (char *)(uintptr_t)strtoull(rest + 1, &rest, 16);
        if (start <= listing && listing < end)
            return true;
        if (!add_range(&snapshot->unmapped, previous_end, start))
            return false;
        previous_end = end;
        if (!g_str_has_prefix(rest, " rw") || rest[4] != 'p')
            continue;
        if (start < (char *)snapshot->heap_end && end > heap_used)
            end = MAX(start, (char *)heap_used);
        if (!add_saved(start, end))
            return false;
    }
    return false;
}

// Without malloc, which could change the mappings.
static bool read_mappings(char listing[LISTING_BYTES]) {
    const int file = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    size_t size = 0;
    for (ssize_t got; (got = read(file, listing + size, LISTING_BYTES - 1 - size)) > 0;)
        size += got;
    close(file);
    listing[size] = '\0';
    return size < LISTING_BYTES - 1;
}

bool snapshot_prepare(const void *heap_used) {
    char listing[LISTING_BYTES];
    // It is listed as read-only, and so is not saved in itself.
    snapshot = mmap(NULL, sizeof *snapshot, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (snapshot == MAP_FAILED || !read_mappings(listing) ||
        mprotect(snapshot, sizeof *snapshot, PROT_READ | PROT_WRITE) != 0)
        return false;
    madvise(snapshot, sizeof *snapshot, MADV_HUGEPAGE);
    snapshot->heap_end = sbrk(0);
    return add_mappings(listing, heap_used) && snapshot->size <= MOST_BYTES;
}

void snapshot_take(void) {
    char *copy = snapshot->bytes;
    for (unsigned i = 0; i < snapshot->saved.count; i++) {
        const struct range range = snapshot->saved.items[i];
        copy = mempcpy(copy, range.start, range.end - range.start);
    }
    mprotect(snapshot, sizeof *snapshot, PROT_READ);
}

int snapshot_run(void (*work)(void *context), void *context) {
    jmp_buf here;
    way_out = &here;
    if (!_setjmp(here))
        work(context);
    way_out = NULL;
    return exit_status;
}

void snapshot_exit(int status) {
    if (!way_out)
        _exit(status);
    exit_status = status;
    _longjmp(*way_out, 1);
}

bool snapshot_restore(void) {
    if (sbrk(0) != snapshot->heap_end)
        return false;
    const char *copy = snapshot->bytes;
    for (unsigned i = 0; i < snapshot->saved.count; i++) {
        const struct range range = snapshot->saved.items[i];
        // Few pages change, and the others stay shared with the parent.
        for (char *page = range.start; page < range.end; page += PAGE) {
            const size_t size = MIN(PAGE, range.end - page);
            if (memcmp(page, copy, size) != 0)
                memcpy(page, copy, size);
            copy += size;
        }
    }
    for (unsigned i = 0; i < snapshot->unmapped.count; i++) {
        const struct range range = snapshot->unmapped.items[i];
        munmap(range.start, range.end - range.start);
    }
    return true;
}

#include "harness/campaign/coverage/coverage.h"

#include "harness/campaign/coverage/bitmap.h"
#include "ir/libllvm/library.h"
#include "oracles/check/crash_handler.h"
#include "support/error.h"
#include "support/shared_memory.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/mman.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
#include <xxhash.h>

enum { BREAKPOINT = 0xcc, PAGE = 4096, HUGE_PAGE = 2 << 20, MOST_WATCHED = 1 << 14 };

// The shared copy holds the code, then this, then the byte that each breakpoint replaced, and then
// the notes.
struct block_table {
    uint64_t build_id;
    uint32_t count;
    uint32_t offsets[];
};

struct hit_log {
    _Atomic uint32_t count;
    uint32_t blocks[];
};

struct watch {
    const GArray *blocks;
    uint8_t *own_pages, *is_watched; // Bitmaps.
    volatile bool has_fired;
};

struct coverage {
    struct watch watch;
    int descriptor;
    struct image image;
    size_t lead; // Bytes of the copy before the code.
    _Atomic uint8_t *writable_code;
    struct block_table *table;
    uint8_t *originals;
    struct hit_log *log;
    block_observer *observer;
    void *context;
    struct sigaction previous_action;
};

// The signal handler needs it, and a process loads only one library.
static coverage instance;

static bool find_block(uintptr_t address, uint32_t *block) {
    uint32_t offset;
    if (!image_offset(&instance.image, address, &offset))
        return false;
    uint32_t low = 0, high = instance.table->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (instance.table->offsets[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    *block = low;
    return instance.table->offsets[low] == offset;
}

// Brings a block's first byte in one of this process's own pages up to date.
static void refresh_own_page(uint32_t block) {
    const struct watch *watch = &instance.watch;
    const uint32_t offset = instance.table->offsets[block];
    if (!watch->blocks || !bitmap_has(watch->own_pages, offset / PAGE))
        return;
    const bool is_awaited = !watch->has_fired && bitmap_has(watch->is_watched, block);
    *image_code(&instance.image, offset) = is_awaited ? BREAKPOINT : instance.writable_code[offset];
}

static void set_watch_fired(bool has_fired) {
    instance.watch.has_fired = has_fired;
    for (unsigned i = 0; i < instance.watch.blocks->len; i++)
        refresh_own_page(g_array_index(instance.watch.blocks, uint32_t, i));
}

static void on_trap(int signal_number, siginfo_t *information, void *context) {
    greg_t *next_instruction = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
    uint32_t block;
    if (information->si_code <= 0 || !find_block(*next_instruction - 1, &block)) {
        crash_handler_stray_trap();
        sigaction(signal_number, &instance.previous_action, NULL);
        raise(signal_number);
        return;
    }
    --*next_instruction;
    // Two processes can trap on one block at once: the one that removes the breakpoint logs it.
    _Atomic uint8_t *first_byte = &instance.writable_code[instance.table->offsets[block]];
    const bool is_first = atomic_exchange(first_byte, instance.originals[block]) == BREAKPOINT;
    if (instance.watch.blocks && !instance.watch.has_fired &&
        bitmap_has(instance.watch.is_watched, block))
        set_watch_fired(true);
    refresh_own_page(block);
    if (!is_first)
        return;
    uint32_t position = instance.log->count++;
    if (position < instance.table->count)
        instance.log->blocks[position] = block;
    // It may run LLVM's code, and so trap again.
    block_observer *observer = g_steal_pointer(&instance.observer);
    if (!observer)
        return;
    observer(block, instance.context);
    instance.observer = observer;
}

static const struct code_segment *segment_at(unsigned index) {
    return &g_array_index(instance.image.segments, struct code_segment, index);
}

static size_t size_of(const struct code_segment *segment) {
    return segment->range.end - segment->range.start;
}

static bool find_image(GError **error) {
    if (!image_find(&instance.image, error))
        return false;
    // The copy has the code at the same place within a huge page as the library has.
    instance.lead = ((uintptr_t)segment_at(0)->code - segment_at(0)->object->base) % HUGE_PAGE;
    return true;
}

static uint64_t hash_code(void) {
    uint64_t hash = 0;
    for (unsigned i = 0; i < instance.image.segments->len; i++)
        hash = XXH3_64bits_withSeed(segment_at(i)->code, size_of(segment_at(i)), hash);
    return hash;
}

static bool map_copy(int descriptor, GError **error) {
    uint8_t *copy = shared_memory_map(descriptor, error);
    if (!copy)
        return false;
    copy += instance.lead;
    instance.descriptor = descriptor;
    instance.writable_code = (_Atomic uint8_t *)copy;
    instance.table = (struct block_table *)(copy + instance.image.size);
    return true;
}

static bool run_copy(GError **error) {
    int log = shared_memory_new("diverge-hits", (instance.table->count + 1) * 4UL, error);
    if (log < 0)
        return false;
    instance.log = shared_memory_map(log, error);
    close(log);
    if (!instance.log)
        return false;

    struct sigaction action = {.sa_sigaction = on_trap,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};
    sigaction(SIGTRAP, &action, &instance.previous_action);
    for (unsigned i = 0; i < instance.image.segments->len; i++) {
        const struct code_segment *segment = segment_at(i);
        if (mmap(segment->code, size_of(segment), PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED,
                 instance.descriptor, (off_t)(instance.lead + segment->range.start)) == MAP_FAILED)
            return fail_with(error, "cannot run a copy of libLLVM's code: %s", g_strerror(errno));
        // Where the kernel can do it, huge pages save each child hundreds of page faults.
        madvise(segment->code, size_of(segment), MADV_COLLAPSE);
    }
    return true;
}

coverage *coverage_prepare(GError **error) {
    if (!find_image(error))
        return NULL;
    g_autoptr(GArray) blocks = image_blocks(&instance.image);
    size_t table_size = sizeof(struct block_table) +
                        blocks->len * (sizeof(uint32_t) + 1 + sizeof(struct block_note));
    int descriptor =
        shared_memory_new("diverge-code", instance.lead + instance.image.size + table_size, error);
    if (descriptor < 0 || !map_copy(descriptor, error))
        return NULL;

    for (unsigned i = 0; i < instance.image.segments->len; i++)
        memcpy((void *)&instance.writable_code[segment_at(i)->range.start], segment_at(i)->code,
               size_of(segment_at(i)));
    instance.table->build_id = hash_code() + blocks->len;
    instance.table->count = blocks->len;
    memcpy(instance.table->offsets, blocks->data, blocks->len * sizeof(uint32_t));
    instance.originals = (uint8_t *)&instance.table->offsets[blocks->len];
    for (uint32_t block = 0; block < blocks->len; block++) {
        instance.originals[block] = instance.writable_code[instance.table->offsets[block]];
        coverage_set_armed(&instance, block, true);
    }
    return &instance;
}

coverage *coverage_start(GError **error) {
    return coverage_prepare(error) && run_copy(error) ? &instance : NULL;
}

coverage *coverage_join(int descriptor, GError **error) {
    if (!find_image(error) || !map_copy(descriptor, error))
        return NULL;
    // A package upgrade can replace the library in the middle of a long campaign.
    if (lseek(descriptor, 0, SEEK_END) <
            (off_t)(instance.lead + instance.image.size + sizeof(struct block_table)) ||
        instance.table->build_id != hash_code() + instance.table->count) {
        fail_with(error, "%s has changed since the campaign started", llvm_loaded()->path);
        return NULL;
    }
    instance.originals = (uint8_t *)&instance.table->offsets[instance.table->count];
    return run_copy(error) ? &instance : NULL;
}

int coverage_descriptor(const coverage *probes) {
    return probes->descriptor;
}

uint32_t coverage_block_count(const coverage *probes) {
    return probes->table->count;
}

const struct image *coverage_image(const coverage *probes) {
    return &probes->image;
}

uint32_t coverage_block_offset(const coverage *probes, uint32_t block) {
    return probes->table->offsets[block];
}

char *coverage_build_name(const coverage *probes) {
    return g_strdup_printf("%016" PRIx64, probes->table->build_id);
}

GArray *coverage_take(coverage *probes) {
    uint32_t count = atomic_exchange(&probes->log->count, 0);
    count = MIN(count, probes->table->count);
    GArray *blocks = g_array_sized_new(false, false, sizeof(uint32_t), count);
    return g_array_append_vals(blocks, probes->log->blocks, count);
}

void coverage_observe(coverage *probes, block_observer *observer, void *context) {
    probes->context = context;
    probes->observer = observer;
}

struct block_note *coverage_note(coverage *probes, uint32_t block) {
    return (struct block_note *)(probes->originals + probes->table->count) + block;
}

void coverage_set_armed(coverage *probes, uint32_t block, bool armed) {
    atomic_store_explicit(&probes->writable_code[probes->table->offsets[block]],
                          armed ? BREAKPOINT : probes->originals[block], memory_order_relaxed);
    refresh_own_page(block);
}

void coverage_rearm(coverage *probes, const GArray *blocks) {
    for (unsigned i = 0; i < blocks->len; i++)
        coverage_set_armed(probes, g_array_index(blocks, uint32_t, i), true);
}

static bool own_page(coverage *probes, uint32_t page) {
    uint8_t *code = image_code(&probes->image, page * PAGE);
    if (mmap(code, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
        return false;
    memcpy(code, (const void *)&probes->writable_code[page * PAGE], PAGE);
    bitmap_set(probes->watch.own_pages, page);
    return true;
}

bool coverage_watch(coverage *probes, const GArray *blocks) {
    if (blocks->len > MOST_WATCHED)
        return false;
    struct watch *watch = &probes->watch;
    watch->own_pages = g_malloc0(bitmap_size(probes->image.size / PAGE));
    watch->is_watched = g_malloc0(bitmap_size(probes->table->count));
    watch->blocks = blocks;
    for (unsigned i = 0; i < blocks->len; i++) {
        const uint32_t block = g_array_index(blocks, uint32_t, i);
        const uint32_t page = probes->table->offsets[block] / PAGE;
        if (!bitmap_has(watch->own_pages, page) && !own_page(probes, page))
            return false;
        bitmap_set(watch->is_watched, block);
    }
    set_watch_fired(false);
    return true;
}

bool coverage_take_watched(coverage *probes) {
    const bool has_fired = probes->watch.has_fired;
    if (has_fired)
        set_watch_fired(false);
    return has_fired;
}

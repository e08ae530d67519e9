// A collector that makes every mistake in a stack map show. Each collection moves every object that
// has a root, each by a different distance, and scribbles on all that was there before. Objects
// hold plain data, so there is nothing to trace.
#include "oracles/runtime/stack_maps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#define HEAP_ADDRESS ((void *)0x200200000000) // Only a hint: it makes wrong code repeatable.

enum {
    HALF_SIZE = 1 << 30,
    REUSE_AFTER = 1 << 20, // Bytes. Until then a stale reference sees only scribble.
    OBJECT_ALIGNMENT = 16,
};

enum { RBX = 3, RBP = 6, RSP = 7, R12 = 12, R15 = 15 }; // As DWARF numbers them.

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, room;                                                                        \
    }
#define APPEND(list, item)                                                                         \
    do {                                                                                           \
        (list).items = grow((list).items, (list).count, &(list).room, sizeof *(list).items);       \
        (list).items[(list).count++] = (item);                                                     \
    } while (0)

struct update {
    const struct location *location;
    unsigned lane;
    uint64_t value;
};

static char *heap, *half, *young, *next_free; // Objects lie between the last two.
static unsigned collections;
static LIST(struct dv_object) objects;
static LIST(uint64_t) live, survivors; // Object numbers, by address.
static LIST(struct dv_deopt) deopts;   // In reverse order.
static LIST(struct update) updates;

volatile unsigned dv_gc_running_collection;

static void *grow(void *items, size_t count, size_t *room, size_t item_size) {
    if (count < *room)
        return items;
    *room = 2 * *room + 16;
    void *grown = realloc(items, *room * item_size);
    if (!grown)
        dv_host_give_up("the collector is out of memory");
    return grown;
}

// The gap after an object keeps a pointer just past it from pointing into the next.
static char *reserve(uint64_t size, unsigned gaps) {
    if (!heap) {
        heap = mmap(HEAP_ADDRESS, 2 * (size_t)HALF_SIZE, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        half = young = next_free = heap;
    }
    const uint64_t taken = (size / OBJECT_ALIGNMENT + 1 + gaps) * OBJECT_ALIGNMENT;
    if (heap == MAP_FAILED || size > HALF_SIZE || taken > (uint64_t)(half + HALF_SIZE - next_free))
        dv_host_give_up("the collector is out of memory");
    next_free += taken;
    return next_free - taken;
}

void *dv_gc_alloc(uint64_t size) {
    const struct dv_object object = {.address = memset(reserve(size, 0), 0, size), .size = size};
    APPEND(live, objects.count);
    APPEND(objects, object);
    return object.address;
}

const struct dv_object *dv_gc_object(uint64_t number) {
    return number < objects.count ? &objects.items[number] : NULL;
}

bool dv_gc_locate(uint64_t address, uint64_t *number) {
    for (size_t low = 0, high = live.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const struct dv_object *object = &objects.items[live.items[middle]];
        if (address < (uint64_t)object->address) {
            high = middle;
        } else if (address > (uint64_t)object->address + object->size) {
            low = middle + 1;
        } else {
            *number = live.items[middle];
            return true;
        }
    }
    return false;
}

// How far the object of `base` moves; 0 for null and whatever else is not in the heap.
static uint64_t distance_moved(uint64_t base) {
    uint64_t number;
    if (!dv_gc_locate(base, &number))
        return 0;
    struct dv_object *object = &objects.items[number];
    if (!object->copy) {
        char *copy = reserve(object->size, 1 + collections % 2);
        object->copy = memcpy(copy, object->address, object->size);
        APPEND(survivors, number);
    }
    return (uint64_t)object->copy - (uint64_t)object->address;
}

// The unwinder knows where a frame's registers are only for those that C functions preserve.
static bool is_reachable(const struct location *location) {
    const unsigned number = location->dwarf_register;
    return location->kind >= LOCATION_CONSTANT || number == RBX || number == RBP || number == RSP ||
           (number >= R12 && number <= R15);
}

static uint64_t register_value(struct _Unwind_Context *frame, unsigned number) {
    return number == RSP ? _Unwind_GetCFA(frame) : _Unwind_GetGR(frame, (int)number);
}

static char *slot_address(struct _Unwind_Context *frame, const struct location *location,
                          unsigned lane) {
    return (char *)register_value(frame, location->dwarf_register) + location->offset +
           lane * sizeof(uint64_t);
}

static uint64_t read_location(struct _Unwind_Context *frame, const struct safepoint *safepoint,
                              const struct location *location, unsigned lane) {
    const uint64_t base =
        location->kind < LOCATION_CONSTANT ? register_value(frame, location->dwarf_register) : 0;
    return dv_read_location(location, base, safepoint->constants, lane);
}

static void read_deopt_values(struct _Unwind_Context *frame, const struct safepoint *safepoint) {
    for (unsigned i = safepoint->deopt_count; i-- > 0;) {
        const struct location *location = &safepoint->deopt[i];
        struct dv_deopt deopt = {0};
        if (is_reachable(location) && !safepoint->deopt_is_live_in) {
            deopt.size = dv_readable_size(location);
            deopt.value = read_location(frame, safepoint, location, 0);
        }
        APPEND(deopts, deopt);
    }
}

static void plan_pair(struct _Unwind_Context *frame, const struct safepoint *safepoint,
                      const struct location *base, const struct location *derived) {
    if (!is_reachable(base) || !is_reachable(derived))
        dv_host_give_up("a reference is in a register that the unwinder cannot update");
    for (unsigned lane = 0; lane < derived->size / sizeof(uint64_t); lane++) {
        const uint64_t distance = distance_moved(read_location(frame, safepoint, base, lane));
        // A base that is dead after the call has no pair of its own, yet a second collection in
        // the same call reads it again.
        const struct location *const both[] = {base, derived};
        for (unsigned i = 0; distance && i < 2; i++) {
            const uint64_t old = read_location(frame, safepoint, both[i], lane);
            APPEND(updates, ((struct update){both[i], lane, old + distance}));
        }
    }
}

static void apply_update(struct _Unwind_Context *frame, const struct update *update) {
    if (update->location->kind == LOCATION_REGISTER)
        _Unwind_SetGR(frame, update->location->dwarf_register, update->value);
    else if (update->location->kind == LOCATION_INDIRECT)
        memcpy(slot_address(frame, update->location, update->lane), &update->value,
               sizeof update->value);
}

static void update_alloca(struct _Unwind_Context *frame, const struct location *location) {
    uint64_t value;
    memcpy(&value, slot_address(frame, location, 0), sizeof value);
    value += distance_moved(value);
    memcpy(slot_address(frame, location, 0), &value, sizeof value);
}

struct stack_walk {
    enum dv_occasion occasion;
    _Unwind_Word last_frame;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *context) {
    // Wrong code can leave the frames chained in a circle.
    struct stack_walk *walk = context;
    if (_Unwind_GetCFA(frame) <= walk->last_frame)
        return _URC_END_OF_STACK;
    walk->last_frame = _Unwind_GetCFA(frame);

    const struct safepoint *safepoint = dv_find_safepoint(_Unwind_GetIP(frame));
    if (!safepoint)
        return _URC_NO_REASON;
    read_deopt_values(frame, safepoint);
    if (walk->occasion != DV_AT_COLLECTION)
        return _URC_NO_REASON;

    // Pairs of base and derived pointer come first, then an unpaired entry for each alloca.
    unsigned paired = safepoint->root_count;
    while (paired > 0 && safepoint->roots[paired - 1].kind == LOCATION_DIRECT)
        paired--;

    // A slot can be in several pairs, so all are read before any is written.
    updates.count = 0;
    for (unsigned i = 0; i + 1 < paired; i += 2)
        plan_pair(frame, safepoint, &safepoint->roots[i], &safepoint->roots[i + 1]);
    for (size_t i = 0; i < updates.count; i++)
        apply_update(frame, &updates.items[i]);
    for (unsigned i = paired; i < safepoint->root_count; i++)
        update_alloca(frame, &safepoint->roots[i]);
    return _URC_NO_REASON;
}

static void walk_stack(enum dv_occasion occasion, unsigned number) {
    _Unwind_Backtrace(visit_frame, &(struct stack_walk){occasion, 0});
    while (deopts.count) {
        struct dv_deopt *deopt = &deopts.items[--deopts.count];
        deopt->occasion = occasion;
        deopt->number = number;
        dv_host_deopt(deopt);
    }
}

static void retire_old_copies(void) {
    for (size_t i = 0; i < live.count; i++) {
        struct dv_object *object = &objects.items[live.items[i]];
        *object = (struct dv_object){.address = object->copy, .size = object->size};
    }
    for (live.count = 0; live.count < survivors.count; live.count++)
        live.items[live.count] = survivors.items[live.count];
    survivors.count = 0;
}

void dv_gc_collect(void) {
    __builtin_unwind_init(); // Saves the callers' registers where the unwinder can update them.
    dv_gc_running_collection = collections + 1;
    char *const old = young;
    const size_t old_size = next_free - young;
    if (next_free - half > REUSE_AFTER)
        next_free = half = half == heap ? heap + HALF_SIZE : heap;
    young = next_free;

    walk_stack(DV_AT_COLLECTION, collections);
    retire_old_copies();
    if (old_size)
        memset(old, DV_SCRIBBLE, old_size);
    collections++;
    dv_gc_running_collection = 0;
}

// Some conventions leave the stack aligned in another way than C's.
__attribute__((force_align_arg_pointer)) void __llvm_deoptimize(void) {
    walk_stack(DV_AT_DEOPTIMIZATION, 0);
    fputs(DV_DEOPTIMIZED, stdout);
    _exit(0);
}

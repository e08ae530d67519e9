#include "oracles/runtime/stack_maps.h"

#include <stdlib.h>
#include <string.h>

enum { STACK_MAP_VERSION = 3, FLAG_DEOPT_LIVE_IN = 2 };

// The constants that open a statepoint's locations.
enum { OPENING_CONVENTION, OPENING_FLAGS, OPENING_DEOPT_COUNT, OPENING_LENGTH };

struct map_header {
    uint8_t version, reserved[3];
    uint32_t functions, constants, records;
};

struct map_function {
    uint64_t address, frame_size, records;
};

struct map_record {
    uint64_t id;
    uint32_t offset;
    uint16_t flags, count;
    struct location locations[];
};

static struct stack_map_record *records;
static struct safepoint *safepoints;
static size_t record_count, safepoint_count;

// llvm.experimental.stackmap and patchpoint write records too.
static bool is_statepoint(const struct map_record *record) {
    if (record->count < OPENING_LENGTH)
        return false;
    for (unsigned i = 0; i < OPENING_LENGTH; i++) {
        if (record->locations[i].kind != LOCATION_CONSTANT)
            return false;
    }
    const uint32_t deopt_count = record->locations[OPENING_DEOPT_COUNT].offset;
    return deopt_count <= (uint32_t)record->count - OPENING_LENGTH;
}

static void add_safepoint(const struct stack_map_record *record) {
    const unsigned deopt_count = record->locations[OPENING_DEOPT_COUNT].offset;
    safepoints[safepoint_count++] = (struct safepoint){
        .return_address = record->address,
        .constants = record->constants,
        .deopt = record->locations + OPENING_LENGTH,
        .deopt_count = deopt_count,
        .roots = record->locations + OPENING_LENGTH + deopt_count,
        .root_count = record->count - OPENING_LENGTH - deopt_count,
        .deopt_is_live_in = record->locations[OPENING_FLAGS].offset & FLAG_DEOPT_LIVE_IN,
    };
}

static const void *aligned_to_8(const void *address) {
    return (const char *)address + (-(uintptr_t)address & 7);
}

// Returns the next.
static const struct map_record *add_record(const struct map_record *record, uint64_t function,
                                           const uint64_t *constants) {
    const uint16_t *live_outs = aligned_to_8(record->locations + record->count);
    records[record_count++] = (struct stack_map_record){
        .id = record->id,
        .address = function + record->offset,
        .constants = constants,
        .locations = record->locations,
        .live_outs = (const void *)(live_outs + 2),
        .count = record->count,
        .live_out_count = live_outs[1],
        .is_statepoint = is_statepoint(record),
    };
    return aligned_to_8(live_outs + 2 + 2 * live_outs[1]);
}

// Returns the map's end, where that of the next object file starts.
static const void *read_map(const struct map_header *header) {
    if (header->version != STACK_MAP_VERSION)
        dv_host_give_up("the stack map has an unknown version");
    records = realloc(records, (record_count + header->records + 1) * sizeof *records);
    if (!records)
        dv_host_give_up("the collector is out of memory");

    const struct map_function *functions = (const void *)(header + 1);
    const uint64_t *constants = (const void *)(functions + header->functions);
    const struct map_record *record = (const void *)(constants + header->constants);
    for (uint32_t i = 0; i < header->functions; i++) {
        for (uint64_t j = 0; j < functions[i].records; j++)
            record = add_record(record, functions[i].address, constants);
    }
    return record;
}

static int compare_safepoints(const void *left, const void *right) {
    const uint64_t a = ((const struct safepoint *)left)->return_address;
    const uint64_t b = ((const struct safepoint *)right)->return_address;
    return (a > b) - (a < b);
}

struct stack_map_record *dv_stack_map_records(size_t *count) {
    size_t size = 0;
    const unsigned char *start = records ? NULL : dv_host_section(".llvm_stackmaps", &size);
    for (const unsigned char *map = start; (size_t)(map - start) < size;)
        map = read_map((const void *)map);
    *count = record_count;
    return records;
}

static void list_safepoints(void) {
    size_t count;
    const struct stack_map_record *all = dv_stack_map_records(&count);
    if (!(safepoints = calloc(count + 1, sizeof *safepoints)))
        dv_host_give_up("the collector is out of memory");
    for (size_t i = 0; i < count; i++) {
        if (all[i].is_statepoint)
            add_safepoint(&all[i]);
    }
    if (safepoint_count)
        qsort(safepoints, safepoint_count, sizeof *safepoints, compare_safepoints);
}

const struct safepoint *dv_find_safepoint(uint64_t return_address) {
    if (!safepoints)
        list_safepoints();
    const struct safepoint key = {.return_address = return_address};
    return safepoint_count
               ? bsearch(&key, safepoints, safepoint_count, sizeof key, compare_safepoints)
               : NULL;
}

unsigned dv_readable_size(const struct location *location) {
    return location->size < sizeof(uint64_t) ? location->size : sizeof(uint64_t);
}

uint64_t dv_read_location(const struct location *location, uint64_t base, const uint64_t *constants,
                          unsigned lane) {
    uint64_t value = 0;
    switch (location->kind) {
    case LOCATION_REGISTER: // The offset is in bits, for AH and its like.
        return base >> (location->offset & 63);
    case LOCATION_DIRECT:
        return base + location->offset;
    case LOCATION_INDIRECT:
        memcpy(&value, (const char *)base + location->offset + lane * sizeof value,
               dv_readable_size(location));
        return value;
    case LOCATION_CONSTANT_INDEX:
        return constants[location->offset];
    default:
        return (uint64_t)(int64_t)location->offset;
    }
}

// The runtime that compiled cases link with: a moving collector, a reader of stack maps and fault
// maps, and the compiler helpers that libgcc lacks. It uses nothing but libc and libgcc, as it also
// builds alone beside a reproducer.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <unwind.h>

void *dv_gc_alloc(uint64_t size);
void dv_gc_collect(void);

struct dv_object {
    char *address; // NULL once a collection has found no root for it.
    uint64_t size;
    char *copy; // During a collection: where it has moved to.
};

// The result of the `number`th dv_gc_alloc; NULL where there has been none.
const struct dv_object *dv_gc_object(uint64_t number);

// Finds the live object that `address` points into or just past.
bool dv_gc_locate(uint64_t address, uint64_t *number);

// The number of the collection in progress, from 1. It is 0 between collections.
extern volatile unsigned dv_gc_running_collection;

enum { DV_SCRIBBLE = 0xdb }; // For every byte that the program may no longer read.

// Logs the deopt state of every frame, prints the line below and exits with 0.
_Noreturn void __llvm_deoptimize(void);
#define DV_DEOPTIMIZED "deoptimized\n"

// What the runtime does at a site, besides reading its record and going on.
enum dv_patch_action {
    DV_SKIP_BYTES = 1 << 0,
    DV_OVERWRITE_DEAD = 1 << 1, // Registers that are not live out.
    DV_RESULT_IN_RAX = 1 << 2,
    DV_RESULT_IN_XMM0 = 1 << 3,
    DV_RESULT_IN_RECORD = 1 << 4, // In its first location, as under anyregcc.
    DV_CALL_TARGET = 1 << 5,      // It is a statepoint, whose record is for the collector.
};

// Call it before the program starts. `sites` has a word "ID,BYTES,ACTIONS[,TARGET]" for each id of
// a stack map, a patch point, or a statepoint with patch bytes. It may be NULL.
void dv_set_traps(const char *sites);

// What a patch point returns if that many records were read before its own. As a float or a double,
// it is a normal number.
static inline uint64_t dv_patched_result(unsigned records) {
    return UINT64_C(0x4041424344450000) + (records * 0x9e37U & 0xffff);
}

enum dv_occasion { DV_AT_COLLECTION, DV_AT_STACK_MAP, DV_AT_DEOPTIMIZATION };

static inline const char *dv_occasion_name(enum dv_occasion occasion) {
    return occasion == DV_AT_COLLECTION  ? "collection"
           : occasion == DV_AT_STACK_MAP ? "stack map"
                                         : "deoptimization";
}

// A stack map's entry for one operand. It knows neither the operand's type nor its width.
struct dv_deopt {
    enum dv_occasion occasion;
    unsigned number; // Of the occasion among its like, from 0.
    unsigned size;   // How many bytes of `value` could be read, 0 to 8.
    uint64_t value;
};

// The program that the runtime is part of defines these. The first two may return NULL.
const unsigned char *dv_host_section(const char *name, size_t *size);
void *dv_host_symbol(const char *name);
void dv_host_deopt(const struct dv_deopt *deopt); // Outermost frame first, before objects move.
_Noreturn void dv_host_give_up(const char *reason);

// Stands in for rust_eh_personality.
_Unwind_Reason_Code dv_rust_personality(int version, _Unwind_Action actions,
                                        _Unwind_Exception_Class class,
                                        struct _Unwind_Exception *exception,
                                        struct _Unwind_Context *frame);

struct dv_helper {
    const char *name;
    void (*function)(void);
};

extern const struct dv_helper dv_helpers[]; // Ends with a NULL name.

// The runtime that compiled cases link with: a moving collector, and the compiler helpers that
// libgcc lacks. It uses nothing but libc and libgcc, as it also builds alone beside a reproducer.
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

// A stack map's entry for one deopt operand. It knows neither the operand's type nor its width.
struct dv_deopt {
    unsigned collection;
    unsigned size; // How many bytes of `value` could be read, 0 to 8.
    uint64_t value;
};

// The program that the runtime is part of defines these three.
const unsigned char *dv_host_stack_maps(size_t *size);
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

// The unwinder, as C++'s exceptions and those that a program raises itself share it.
#pragma once

#include "oracles/interpreter/machine/machine.h"

struct exception {
    struct object *thrown, *header; // NULL where it lies in the program's own memory.
    cell address;                   // What a landing pad receives.
    cell type, destructor;
    int handlers; // As in the ABI: negative while it is rethrown.
    bool was_thrown, is_in_flight;
    bool is_foreign; // From outside. It is caught by the type info that `type` points to, if any.

    bool is_forced, is_resumed;
    struct call_site *stop;
    cell class, stop_argument;

    // What the search found.
    uint32_t handler_depth;
    uint32_t last_pad_depth; // UINT32_MAX where it met none.
    const struct op *handler_at;
    unsigned selector_index;
    cell adjusted;
};

// exceptions.c
// Phase 1. Returns whether there is a handler.
bool vm_search(struct machine *vm, struct exception *exception);
// Phase 2, from the top frame's caller to the next pad that runs.
void vm_unwind(struct machine *vm, struct exception *exception, bool is_resumed);
// Denies the top frame every effect but on what was created from `floor` on.
void vm_start_dry_run(struct machine *vm, uint32_t floor);
void vm_end_dry_run(struct machine *vm);

// raising.c
// The exception that the program raised at this address, or NULL.
struct exception *vm_raised_at(struct machine *vm, const cell *address);
bool vm_has_forced_unwinding(const struct machine *vm);
void vm_delete_raised(struct machine *vm, const cell *address);
// Starts a call of the stop function, after which forced unwinding goes on.
void vm_ask_stop_function(struct machine *vm, struct exception *exception, bool is_resumed);
// Starts its last call. `has_resumed` says that the top frame has run its cleanup.
void vm_reach_end_of_stack(struct machine *vm, struct exception *exception, bool has_resumed);

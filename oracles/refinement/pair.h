// Runs a source and a target function on one input, each in its own interpreter. The source runs
// first. Whatever is nondeterministic in it stays unfixed, and its calls and final state are
// recorded. The target then runs with a concrete value for each such choice, and is compared with
// that record.
#pragma once

#include "oracles/interpreter/machine/outside.h"
#include "oracles/refinement/draw.h"
#include "oracles/result/counterexample.h"

enum { MOST_CAPTURED = 4, MOST_WRITES = 4, RESULTS_OF_A_STUB = 4 };

// A cell, or one byte of memory, in terms that mean the same in both machines.
struct observed {
    cell value;
    uint32_t identity; // For an address: its region, or a global's name; 0 for a local object.
    uint8_t denied;    // The accesses that a promise has taken from it for good.
    bool is_nonnull;
    uint8_t size; // In memory: one byte, or those of a pointer.
};

// Bytes of a region, or behind one of the observed pointers.
struct view {
    unsigned region; // 0 for the latter.
    unsigned pointer;
    uint64_t offset;
    unsigned first, count; // In pair.observed.
};

struct stub_write {
    enum { THROUGH_ARGUMENT, THROUGH_CAPTURED, INTO_REGION } route;
    unsigned index; // Of the argument's cell, the captured pointer or the region.
    uint64_t offset, size;
};

// A call that can be observed, or the end of the run.
struct event {
    const struct stub *stub; // NULL for the end.
    const struct call_site *site;
    size_t printed;
    unsigned first,
        count; // In pair.observed: the arguments and the callee's address, or the result.
    unsigned first_view, view_count;
    uint32_t visible; // A bit for each region that could be read then.

    // What the stub did.
    uint64_t behaviour;
    unsigned write_count;
    struct stub_write writes[MOST_WRITES];
    bool jumps;
    struct stub_write jump; // Where its jmp_buf is.
    int captured;           // The argument's cell that it kept, or -1.
};

enum finish { FINISH_RETURNS, FINISH_UNWINDS, FINISH_IN_STUB, FINISH_PROGRAM };

struct side {
    struct pair *pair;
    struct machine *vm;
    struct outside outside;
    execution run;
    struct call_site site; // The call from outside.
    cell *arguments;

    struct object *objects[MOST_REGIONS + 1];
    struct {
        uint64_t from, to;
    } written[MOST_REGIONS + 1];
    unsigned calls;
    cell captured[MOST_CAPTURED];
    unsigned captured_count;
    enum finish finish;
    const struct stub *last_stub;
};

// The first point at which the target behaved differently from the source.
struct difference {
    enum violation violation;
    const struct event *event; // That the source had there.
    const struct view *view;   // NULL unless it is in memory.
    uint64_t offset;           // In the view's region, or from its pointer.
    bool is_capture;           // A pointer has lost its use to a `captures` that is new.
    uint32_t origin;           // Of the target's poison.
};

struct pair {
    struct side source, target;
    struct survey survey;
    struct space space;
    struct drawing drawing;
    struct input input;
    bool may_collect;
    // On some input, the source used the address of a pointer that it promised not to capture. Runs
    // with null or poison for that pointer then do not show that the source is defined.
    bool takes_hidden_address;
    uint64_t extra_steps; // Spent on runs in which guards fail without cause.
    bool keeps_fields;    // The input is run again: fields that it did not have stay out.

    GArray *events;        // struct event
    GArray *views;         // struct view
    GArray *observed;      // struct observed
    GPtrArray *scratch;    // Memory that lasts until the source runs again.
    uint64_t stubs_called; // By the source: a bit for each stub's number.

    struct difference difference;
    bool is_blurred; // The target left open some bit that the source fixes.
    // On some input, the source left bits or an address unfixed. Any value is accepted for those,
    // though the source may not allow every one.
    bool is_approximate;

    // Set while a counterexample is being described. The two texts then get what each side did at
    // the difference.
    bool explains;
    char *source_text, *target_text;
};

// Fails, with the reason, where the function cannot be called alone. `target` may be NULL.
bool pair_init(struct pair *pair, LLVMValueRef source, LLVMValueRef target, const char **obstacle);
void pair_clear(struct pair *pair);

// Runs one side on pair.input, and leaves the verdict in side.run: for the target, `wrong-code`
// with pair.difference where it differs. Run the target only after a source that was defined.
void side_run(struct side *side, uint64_t steps);

static inline struct side *side_of(const struct machine *vm) {
    return vm->outside->context;
}

static inline bool is_target(const struct side *side) {
    return side == &side->pair->target;
}

static inline struct event *pair_event(const struct pair *pair, unsigned index) {
    return &g_array_index(pair->events, struct event, index);
}

// regions.c
// Copies a variable out of the input, with real pointers for those to regions.
void side_take_value(struct side *side, const struct variable *variable, cell *out);
// NULL for a global that this side's module lacks.
struct object *side_region(struct side *side, unsigned region);
// A new object that holds what the region did at the start.
struct object *side_initial_region(struct side *side, unsigned region);
uint64_t region_lead(const struct pair *pair, unsigned region);
unsigned input_for_global(struct machine *vm, LLVMValueRef global);
void fill_region(struct machine *vm, struct object *object);
void note_access(struct machine *vm, struct place place, uint64_t size, uint64_t alignment,
                 unsigned access);

// stubs.c
void *find_stub(struct machine *vm, LLVMValueRef function);
// Removes from `behaviour` what the stub's attributes forbid, and adds what they require.
uint64_t stub_permits(const struct side *side, const struct stub *stub, uint64_t behaviour);
void call_stub(struct machine *vm, const struct stub_call *call);

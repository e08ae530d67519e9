// Collects what is known of a function before any run: its constants, its stubs, and whether it can
// be run alone. It covers all that the function refers to.
#pragma once

#include "oracles/interpreter/machine/machine.h"

enum { MOST_CONSTANTS = 128, TRACKED_PARAMETERS = 16 };

struct constants {
    unsigned integer_count, real_count;
    int128 integers[MOST_CONSTANTS];
    double reals[MOST_CONSTANTS];
};

// Stands for a declared function. One more stands for all indirect calls. A stub obeys every
// attribute that the source gives it, on its declaration or on any call. LLVM may drop a call's
// attributes, but it may also act on them first.
struct stub {
    const char *name; // NULL for the indirect one.
    unsigned number;
    unsigned promises; // enum call_promise
    unsigned denied_argument, denied_hidden, denied_other;
    unsigned of_pointers[TRACKED_PARAMETERS];
    struct value_promises result;
    bool is_speculatable, returns_argument, returns_fresh;
    bool may_be_math; // LLVM knows some math functions by name even where the target lacks them.
    unsigned behaviour_cell; // For one that cannot be observed; 0 until it is needed.
};

struct survey {
    struct constants constants;
    GPtrArray *stubs;      // struct stub
    GPtrArray *type_infos; // The names that landing pads catch.
    bool must_progress; // An attribute says that the source never loops forever without an effect.
    bool has_unseen;    // It has state or effects beyond its arguments, so no search is exhaustive.
    const char *obstacle; // Why the function cannot be run alone, or NULL.
};

void survey_init(struct survey *survey);
void survey_clear(struct survey *survey);

// Of a target, only the constants and `has_unseen` count.
void survey_function(struct survey *survey, struct machine *vm, LLVMValueRef function,
                     bool is_source);

// Adds the bounds of `range` attributes and metadata to the constants. The function that `entry`
// calls has been decoded.
void survey_ranges(struct survey *survey, const struct call_site *entry);

// `name` is NULL for the indirect one. NULL where the source's module, which `vm` runs, does not
// declare the name, or LLVM takes it for a library function.
struct stub *survey_stub(struct survey *survey, struct machine *vm, const char *name);

// Whether both sides must call it alike. LLVM may merge, drop or repeat the calls of any other
// stub.
static inline bool is_observable(const struct stub *stub) {
    return !stub->denied_hidden && !stub->is_speculatable;
}

// Whether other modules can see or supply the contents of a global.
bool is_input_global(LLVMValueRef global);

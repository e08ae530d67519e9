// What a program can be seen to do: the part that both sides must agree on.
#pragma once

#include "oracles/runtime/runtime.h"

#include <glib.h>
#include <stdint.h>

enum { OUTPUT_LIMIT = 16 << 20 }; // A program that prints more is too-long.

enum ending {
    ENDED_BY_EXIT,   // `status` is the exit status, 0 to 255.
    ENDED_BY_SIGNAL, // `status` is the signal. abort and an uncaught exception give SIGABRT.
    ENDED_BY_HANG,   // Only native code ends so.
};

enum deopt_kind {
    DEOPT_BITS,      // The low `bits` of `bytes`.
    DEOPT_REFERENCE, // `offset` bytes into the `object`th result of dv_gc_alloc, counted from 0.
    DEOPT_ANY,       // Poison, an address, or otherwise not fixed: it matches anything.
};

// One operand of a "deopt" bundle, a stack map or a patch point, as the runtime saw it. A
// collection looks before it moves anything.
struct deopt_value {
    enum dv_occasion occasion;
    uint32_t number; // Of the occasion among its like, from 0.
    enum deopt_kind kind;
    uint32_t bits;
    uint8_t bytes[64];
    uint32_t object;
    int64_t offset;
};

struct behaviour {
    enum ending ending;
    int status;
    GString *output;
    GArray *deopt; // struct deopt_value: by occasion, outermost frame first, in operand order.
};

// "exit status 0", "SIGSEGV" or "a hang".
char *ending_text(const struct behaviour *behaviour);

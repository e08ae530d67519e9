// What the opt and llc commands in a file's `; RUN:` lines ask for.
#pragma once

#include "ir/case/config.h"

enum { RUN_REQUEST_LIMIT = 256, WHOLE_REQUEST = KEY_COUNT };

// One command, or a chain of them that feed each other.
struct run_request {
    unsigned line;
    struct config config; // The part that diverge can honour, if the loaded LLVM knows it.

    // Why that is not all that was asked for: under each key, and last for the whole request.
    char *obstacles[WHOLE_REQUEST + 1];
    char *target;    // The triple or architecture that it names, if any.
    char *layout;    // Likewise the data layout.
    bool is_foreign; // The target is not x86, and so the CPU and features are left out.
    bool has_llc;
};

// struct run_request *. Commands that only print or verify ask for nothing. Where there are more
// than the limit, the last one has that as its obstacle.
GPtrArray *run_requests(GBytes *source);

// The last architecture other than x86 that a request names, or NULL.
const char *foreign_run_target(const GPtrArray *requests);

// For cases that promise nothing: the distinct struct config that come nearest to the requests.
GArray *nearest_run_configs(const GPtrArray *requests);

// Whether the file says how to compile it in RUN lines alone.
bool is_lit_test(GBytes *source);

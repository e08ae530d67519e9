// Finds and loads a libLLVM. A process loads one, once; to try another, run diverge again.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { OLDEST_LLVM = 19, NEWEST_LLVM = 23 };

struct llvm_library {
    char *path;
    unsigned major;
    char version[24]; // "22.1.8"; known only for the loaded library.
    void *handle;     // From dlopen; only for the loaded library.
};

// `choice` is a major or a full version, a library's path, a folder that holds one, or NULL for the
// newest.
bool llvm_load(const char *choice, GError **error);

const struct llvm_library *llvm_loaded(void);
unsigned llvm_major(void);

// One struct llvm_library for each supported major version found, oldest first.
const GArray *llvm_installed(void);

// The path of a stock tool ("opt", "clang") of the loaded major version, or NULL.
char *llvm_tool(const char *name);

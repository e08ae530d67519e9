// Loads an LLVM. A process loads one, once; to try another, run diverge again.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { OLDEST_LLVM = 19 };

struct llvm_library {
    // What the user chose: a libLLVM, or a tree that has none. Given to --llvm later, it loads
    // whatever has been built there by then.
    char *path;
    // The shared library itself. For a tree without a libLLVM it is one that diverge linked, which
    // stays as it is while this process lives. --llvm takes this too.
    char *file;
    unsigned major;
    char version[24]; // "22.1.8"; known only for the loaded library.
    void *handle;     // From dlopen; only for the loaded library.
};

// `choice` is a major or a full version, a library's path, a build or install tree, or NULL for the
// newest that is installed. Commands use llvm_load (ir/probe.h), which also tries the library out.
bool llvm_open(const char *choice, GError **error);

// Finds the library that such a choice names, but does not load it, so the file may still turn out
// not to be LLVM. The caller frees `path` and `file`. `major` is 0 unless the choice is a version.
bool llvm_find(const char *choice, struct llvm_library *found, GError **error);

// Checks a choice such as 22.1.8 against the library's version, once that is known. `option` names
// the command-line option, for the error message.
bool llvm_fits_choice(const struct llvm_library *library, const char *choice, const char *option,
                      GError **error);

const struct llvm_library *llvm_loaded(void);
unsigned llvm_major(void);

// One struct llvm_library for each supported major version found, oldest first.
const GArray *llvm_installed(void);

// A hash of the library's files, which tells builds apart. Unlike coverage_build_name, it also
// changes when only a table does. The first call for a library reads those files.
const char *llvm_build(const struct llvm_library *library);

uint64_t hash_file(const char *path, uint64_t seed);

// Whether it is the same build as the installed library of its major version.
bool llvm_is_installed(const struct llvm_library *library);

// The path of one of the loaded build's own tools ("opt", "llc"), or NULL.
char *llvm_tool(const char *name);
char *library_tool(const struct llvm_library *library, const char *name); // Of any build.

// The same, or else that of any installed LLVM of this major version: for tools such as clang or
// FileCheck, which are not under test.
char *llvm_companion_tool(const char *name);

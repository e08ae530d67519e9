// Loads an LLVM. A process loads one, once; to try another, run diverge again.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { OLDEST_LLVM = 19 };

struct llvm_library {
    // As the user chose it: a libLLVM, or a tree that has none. --llvm takes it, and then loads
    // whatever has been built there by that time.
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

// Resolves such a choice and loads nothing, so the file may yet be no LLVM. The caller frees `path`
// and `file`. `major` is 0 unless the choice is a version.
bool llvm_find(const char *choice, struct llvm_library *found, GError **error);

// A choice such as 22.1.8 can be held to only once the library's version is known. `option` is the
// one that took the choice.
bool llvm_fits_choice(const struct llvm_library *library, const char *choice, const char *option,
                      GError **error);

const struct llvm_library *llvm_loaded(void);
unsigned llvm_major(void);

// One struct llvm_library for each supported major version found, oldest first.
const GArray *llvm_installed(void);

// Tells builds apart: a hash of the library's files, so a patch to a table counts too. It is not
// the name that coverage gives to the code. The first call for a library reads those files.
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

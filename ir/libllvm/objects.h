// The shared objects in this process that make up the loaded LLVM: libLLVM alone, or one for each
// component of a build with BUILD_SHARED_LIBS, and then the pass plugins.
#pragma once

#include <glib.h>
#include <link.h>
#include <stdbool.h>

struct llvm_object {
    const char *path;
    uintptr_t base;
    const Elf64_Phdr *segments;
    unsigned segment_count;
    bool is_plugin;
};

// Finds them, given the handle from dlopen.
void llvm_objects_find(void *handle);

// Adds the object that holds `address`.
void llvm_objects_add_plugin(void *address);

// struct llvm_object, in the same order in every process.
const GArray *llvm_objects(void);

// The address of the object's first segment of a type such as PT_DYNAMIC, or NULL.
const void *llvm_object_segment(const struct llvm_object *object, unsigned type);

bool llvm_holds_address(const void *address);

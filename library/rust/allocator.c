// Rust's default allocator.
#include "library/c/process.h"

// The standard library scans text a word at a time, and so branches on the low bits of an address.
enum { LEAST_ALIGNMENT = 16 };

static void *allocate_block(size_t size, size_t alignment) {
    return allocate_aligned(size, alignment < LEAST_ALIGNMENT ? LEAST_ALIGNMENT : alignment);
}
EXPORT_IN(rust, allocate_block, "__rust_alloc");

static void *allocate_zeroed_block(size_t size, size_t alignment) {
    return memset(allocate_block(size, alignment), 0, size);
}
EXPORT_IN(rust, allocate_zeroed_block, "__rust_alloc_zeroed");

static void free_block(void *block, UNUSED size_t size, UNUSED size_t alignment) {
    free(block);
}
EXPORT_IN(rust, free_block, "__rust_dealloc");

static void *resize_block(void *block, size_t old_size, size_t alignment, size_t size) {
    void *moved = memcpy(allocate_block(size, alignment), block, size < old_size ? size : old_size);
    free(block);
    return moved;
}
EXPORT_IN(rust, resize_block, "__rust_realloc");

// These exist so that a program cannot be linked without an allocator: older Rust reads the
// variable, and newer Rust calls the function.
static char allocator_is_linked;
EXPORT_IN(rust, allocator_is_linked, "__rust_no_alloc_shim_is_unstable");

static void require_allocator(void) {
}
EXPORT_IN(rust, require_allocator, "__rust_no_alloc_shim_is_unstable_v2");

// Makes the forked child of a check faster. Most of its overhead is page faults and LLVM's set-up
// on first use. These functions move that work into the parent, or do it in fewer steps. None
// changes a result.
#pragma once

// In the parent: runs and compiles a sample, so that tables and lazy bindings are ready.
void warm_llvm(void);

// In the child: selects the register allocator. LLVM reads -regalloc only at its first compilation,
// and that was warm_llvm's.
void warm_choose_allocator(const char *name);

// In the parent: moves libLLVM's code and constants to huge pages, which a child inherits mapped.
void warm_library_pages(void);

// In the parent: allocates the heap's free chunks. A child that reused one would have to copy its
// page.
void warm_fill_holes(void);

// In the child: has malloc continue on huge pages. Returns an address above all of the heap that
// is in use, or NULL where it could do nothing.
const void *warm_heap(void);

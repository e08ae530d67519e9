// Most of what a fork adds to LLVM's own time is page faults and first-use set-up. These move that
// work into the parent, or do it in fewer steps. None changes a result.
#pragma once

// In the parent: compiles a sample, so that LLVM's tables and lazy bindings are ready.
void warm_llvm(void);

// In the child. LLVM reads -regalloc only at its first compilation, which warm_llvm has used up.
void warm_choose_allocator(const char *name);

// In the parent: moves libLLVM's code and constants to huge pages, which a child inherits mapped.
void warm_library_pages(void);

// In the parent: takes the free chunks of the heap, as a child that reused one would have to copy
// its page.
void warm_fill_holes(void);

// In the child: has malloc continue on huge pages.
void warm_heap(void);

#pragma once

#include "library/runtime.h"

// Unlike aligned_alloc, it takes any size.
void *allocate_aligned(size_t size, size_t alignment);

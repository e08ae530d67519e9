// The compiled program's malloc. Its addresses and what fresh memory holds do not depend on what
// diverge or LLVM allocated before, so wrong code goes wrong the same way each time.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The address space that the heap takes, once used, for a program that holds `memory` at a time.
uint64_t heap_size(uint64_t memory);

void heap_start(uint64_t memory, uint8_t garbage);

// None of these fails: the run ends as too-long instead.
void *heap_malloc(size_t size);
void *heap_calloc(size_t count, size_t size);
void *heap_realloc(void *old, size_t size);
void *heap_aligned_alloc(size_t alignment, size_t size);
char *heap_strdup(const char *text);
char *heap_strndup(const char *text, size_t most);
void heap_free(void *pointer);

#include "oracles/native/heap.h"

#include "oracles/native/execute.h"

#include <sys/mman.h>

#define HEAP_ADDRESS ((void *)0x200100000000)

enum {
    ALIGNMENT = 16,
    SIZE_CLASSES = 64,
    MOST_FILLED = 1024, // Filling more could take far longer than the interpreter did.
};

// Precedes each allocation. A block has 2^size_class bytes.
struct block_header {
    char *block;
    uint32_t size_class;
};

static struct {
    char *next, *end;
    uint64_t size;
    uint8_t garbage;
    void *free_blocks[SIZE_CLASSES]; // Each starts with the address of the next.
} heap;

uint64_t heap_size(uint64_t memory) {
    return 8 * memory + (64 << 20);
}

void heap_start(uint64_t memory, uint8_t garbage) {
    heap.size = heap_size(memory);
    heap.garbage = garbage;
}

static char *take_block(unsigned size_class) {
    char *block = heap.free_blocks[size_class];
    if (block) {
        memcpy(&heap.free_blocks[size_class], block, sizeof(void *));
        return block;
    }
    if (!heap.next) {
        heap.next = mmap(HEAP_ADDRESS, heap.size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        heap.end = heap.next == MAP_FAILED ? heap.next : heap.next + heap.size;
    }
    const size_t size = (size_t)1 << size_class;
    if (size > (size_t)(heap.end - heap.next))
        program_out_of_memory();
    heap.next += size;
    return heap.next - size;
}

static struct block_header *header_of(void *pointer) {
    return (struct block_header *)pointer - 1;
}

void *heap_aligned_alloc(size_t alignment, size_t size) {
    if (size > heap.size || alignment > heap.size)
        program_out_of_memory();
    alignment = MAX(alignment, ALIGNMENT);
    const unsigned size_class = g_bit_storage(MAX(size, 1) + alignment - 1);
    char *block = take_block(size_class);
    char *pointer = block + (alignment - (uintptr_t)block % alignment);
    *header_of(pointer) = (struct block_header){block, size_class};
    return memset(pointer, heap.garbage, MIN(size, MOST_FILLED));
}

void *heap_malloc(size_t size) {
    return heap_aligned_alloc(ALIGNMENT, size);
}

void *heap_calloc(size_t count, size_t size) {
    size_t total;
    if (!g_size_checked_mul(&total, count, size))
        program_out_of_memory();
    const char *untouched = heap.next;
    char *pointer = heap_malloc(total);
    const bool reused = untouched && pointer < untouched;
    return memset(pointer, 0, reused ? total : MIN(total, MOST_FILLED));
}

void heap_free(void *pointer) {
    if (!pointer)
        return;
    const struct block_header header = *header_of(pointer);
    void **list = &heap.free_blocks[header.size_class % SIZE_CLASSES];
    memcpy(header.block, list, sizeof *list);
    *list = header.block;
}

void *heap_realloc(void *old, size_t size) {
    if (!old)
        return heap_malloc(size);
    const struct block_header *header = header_of(old);
    const size_t room = header->block + ((size_t)1 << header->size_class) - (char *)old;
    if (size <= room)
        return old;
    void *moved = memcpy(heap_malloc(size), old, room);
    heap_free(old);
    return moved;
}

char *heap_strndup(const char *text, size_t most) {
    const size_t length = strnlen(text, most);
    char *copy = memcpy(heap_malloc(length + 1), text, length);
    copy[length] = '\0';
    return copy;
}

char *heap_strdup(const char *text) {
    return heap_strndup(text, strlen(text));
}

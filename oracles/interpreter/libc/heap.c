// malloc and operator new. Allocation never fails: a program that passes the memory limit gets the
// verdict too-long.
#include "oracles/interpreter/machine/library.h"

enum { HEAP_ALIGNMENT = 16 };

static uint64_t size_operand(struct machine *vm, const struct op *op, unsigned position) {
    return vm_fixed(vm, vm_in(vm, op, position), "the size of an allocation");
}

static struct place allocate(struct machine *vm, const struct op *op, uint64_t size,
                             uint64_t alignment) {
    struct object *object = vm_new_object(vm, op->code, size, alignment);
    *vm_out(vm, op) = pointer_to(object, 0);
    return (struct place){object, 0, false};
}

// C23 aligns a block only for the types that fit in it.
static struct place allocate_plain(struct machine *vm, const struct op *op, uint64_t size) {
    uint64_t alignment = HEAP_ALIGNMENT;
    while (alignment > size)
        alignment /= 2;
    return allocate(vm, op, size, alignment);
}

void op_malloc(struct machine *vm, const struct op *op) {
    allocate_plain(vm, op, size_operand(vm, op, 0));
}

void op_calloc(struct machine *vm, const struct op *op) {
    const uint128 size = (uint128)size_operand(vm, op, 0) * size_operand(vm, op, 1);
    vm_mark_bytes(vm, allocate_plain(vm, op, MIN(size, UINT64_MAX)), size, BYTE_FIXED);
}

void op_aligned_alloc(struct machine *vm, const struct op *op) {
    const uint64_t alignment = size_operand(vm, op, 0), size = size_operand(vm, op, 1);
    if (!alignment || alignment & (alignment - 1) || size % alignment || alignment > UINT32_MAX)
        vm_undefined(vm, "aligned_alloc gets an alignment that does not suit its size");
    allocate(vm, op, size, alignment);
}

static struct place block_to_free(struct machine *vm, const struct op *op, unsigned access) {
    const cell *pointer = vm_in(vm, op, 0);
    const struct object *object = vm_access(vm, pointer, 0, 1, ACCESS_FREE).object;
    if (object->kind != op->code || pointer->bits)
        vm_surely_undefined(vm, "it frees what this allocator did not give");
    return vm_access(vm, pointer, object->size, 1, access | ACCESS_WRITE | ACCESS_FREE);
}

void op_realloc(struct machine *vm, const struct op *op) {
    const uint64_t size = size_operand(vm, op, 1);
    if (is_null(vm_in(vm, op, 0))) {
        allocate_plain(vm, op, size);
        return;
    }
    if (!size)
        vm_undefined(vm, "it reallocates to no bytes");
    const struct place old = block_to_free(vm, op, ACCESS_READ);
    vm_copy_bytes(vm, allocate_plain(vm, op, size), old, MIN(size, old.object->size));
    vm_free_object(vm, old.object);
}

void op_free(struct machine *vm, const struct op *op) {
    if (is_null(vm_in(vm, op, 0)))
        return;
    struct object *object = block_to_free(vm, op, 0).object;
    if (op->with && size_operand(vm, op, 1) != object->size)
        vm_undefined(vm, "operator delete gets the wrong size");
    vm_free_object(vm, object);
}

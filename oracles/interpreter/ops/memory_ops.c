// The instructions and intrinsics that make, read and write memory.
#include "ir/instructions.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/ops/ops.h"

void op_alloca(struct machine *vm, const struct op *op) {
    const cell *count = vm_in(vm, op, 0);
    uint64_t size;
    bool is_huge = __builtin_mul_overflow(vm_fixed(vm, count, "the size of an alloca"),
                                          op->with->stride, &size);
    for (unsigned i = 1; i < op->from->words; i++)
        is_huge |= vm_fixed(vm, &count[i], "the size of an alloca") != 0;
    struct object *object = vm_new_stack_object(vm, is_huge ? UINT64_MAX : size, op->number);
    object->has_markers = op->code;
    if (object->has_markers)
        object->obstacles |= OBSTACLE_DEAD;
    *vm_out(vm, op) = pointer_to(object, 0);
}

void vm_check_tail_access(struct machine *vm, const struct op *op, const struct object *object) {
    if (op->flags & FLAG_TAIL && object && object->depth == vm->depth)
        vm_surely_undefined(vm, "a tail call accesses its caller's stack");
}

static struct place access_for(struct machine *vm, const struct op *op, const cell *pointer,
                               uint64_t size, uint64_t alignment, unsigned access) {
    const struct place place = vm_access(
        vm, pointer, size, alignment, access | (op->flags & FLAG_VOLATILE ? ACCESS_VOLATILE : 0));
    vm_check_tail_access(vm, op, place.object);
    return place;
}

// LangRef, load: the location has had, and will have, this value at all times.
static void promise_invariance(struct machine *vm, struct object *object) {
    const bool was_written = !(object->obstacles & (OBSTACLE_CONSTANT | OBSTACLE_PRISTINE));
    if (was_written && object->kind == OBJECT_STACK)
        vm_undefined(vm, "an !invariant.load reads a stack slot, whose contents change");
    if (was_written)
        vm_unsupported(vm, "the interpreter does not model !invariant.load of written memory");
    object->obstacles |= OBSTACLE_INVARIANT;
    object->invariant_from = 0;
    object->invariant_to = object->size;
}

void op_load(struct machine *vm, const struct op *op) {
    if (!op->type->size)
        return;
    const struct place from =
        access_for(vm, op, vm_in(vm, op, 0), op->type->size, op->number, ACCESS_READ);
    if (op->flags & FLAG_INVARIANT)
        promise_invariance(vm, from.object);
    vm_read(vm, from, op->type, vm_out(vm, op));
    if (is_partly_poison(vm_out(vm, op), op->type->cells))
        vm->result->deviations |= DEVIATION_STORED_POISON;
}

void op_store(struct machine *vm, const struct op *op) {
    if (!op->from->size)
        return;
    const struct place to =
        access_for(vm, op, vm_in(vm, op, 1), op->from->size, op->number, ACCESS_WRITE);
    const cell *value = vm_in(vm, op, 0);
    const bool has_neighbours = !to.object->input && to.object->size > op->from->size;
    if (is_partly_poison(value, op->from->cells) || (has_neighbours && value->kind == CELL_POISON))
        vm->result->deviations |= DEVIATION_STORED_POISON;
    vm_write(vm, to, op->from, value);
}

// The library's functions of these names return their first argument.
static uint64_t start_block_operation(struct machine *vm, const struct op *op) {
    if (op->type->cells)
        *vm_out(vm, op) = *vm_in(vm, op, 0);
    return vm_fixed(vm, vm_in(vm, op, 2), "the size of an access");
}

static void copy_block(struct machine *vm, const struct op *op, bool may_overlap) {
    const uint64_t size = start_block_operation(vm, op);
    if (!size)
        return;
    const struct place from = access_for(vm, op, vm_in(vm, op, 1), size, 1, ACCESS_READ);
    const struct place to = access_for(vm, op, vm_in(vm, op, 0), size, 1, ACCESS_WRITE);
    // llvm.memcpy may copy a block onto itself. The library's, which has a result, may not.
    const bool is_allowed = may_overlap || (to.offset == from.offset && !op->type->cells);
    if ((!is_allowed || op->flags & FLAG_NOALIAS) && to.object == from.object &&
        to.offset < from.offset + size && from.offset < to.offset + size)
        vm_surely_undefined(vm, "the source and the destination of a copy overlap");
    vm_copy_bytes(vm, to, from, size);
}

void op_memcpy(struct machine *vm, const struct op *op) {
    copy_block(vm, op, false);
}

void op_memmove(struct machine *vm, const struct op *op) {
    copy_block(vm, op, true);
}

void op_memset(struct machine *vm, const struct op *op) {
    const uint64_t size = start_block_operation(vm, op);
    if (size)
        vm_set_bytes(vm, access_for(vm, op, vm_in(vm, op, 0), size, 1, ACCESS_WRITE), size,
                     vm_in(vm, op, 1));
}

// NULL for poison and undef, on which a marker does nothing.
static struct object *marked_slot(struct machine *vm, const struct op *op) {
    const cell *pointer = vm_in(vm, op, 0);
    if (pointer->kind == CELL_POISON || pointer->kind == CELL_UNDEF)
        return NULL;
    struct object *object = vm_object(vm, pointer);
    if (!object || object->kind != OBJECT_STACK || object->depth != vm->depth || pointer->bits ||
        (op->run == op_lifetime_start && !object->has_markers))
        vm_unsupported(vm, "the interpreter does not model a lifetime marker off its alloca");
    return object;
}

void op_lifetime_start(struct machine *vm, const struct op *op) {
    struct object *object = marked_slot(vm, op);
    if (!object)
        return;
    object->obstacles &= ~(OBSTACLE_DEAD | OBSTACLE_INVARIANT);
    vm_mark_bytes(vm, (struct place){object, 0, false}, object->size, BYTE_UNWRITTEN);
    if (object->changes)
        vm_log_lifetime_start(vm, object);
}

void op_lifetime_end(struct machine *vm, const struct op *op) {
    struct object *object = marked_slot(vm, op);
    if (object)
        object->obstacles |= OBSTACLE_DEAD;
}

void op_invariant_start(struct machine *vm, const struct op *op) {
    const struct place start = vm_access(vm, vm_in(vm, op, 1), 0, 1, ACCESS_READ);
    struct object *object = start.object;
    const uint64_t size = vm_in(vm, op, 0)->bits; // All ones stands for the whole object.
    if (object->obstacles & OBSTACLE_INVARIANT)
        vm_unsupported(vm, "the interpreter does not model two invariant regions in one object");
    object->obstacles |= OBSTACLE_INVARIANT;
    object->invariant_from = size == UINT64_MAX ? 0 : start.offset;
    object->invariant_to = start.offset + MIN(size, object->size - start.offset);
    vm->result->deviations |= DEVIATION_UNCLEAR; // Whether its result is a value at all.
    vm_fill_unfixed(op->type, vm_out(vm, op), vm_unfixed_here(vm, (struct taint){0}));
}

void op_invariant_end(struct machine *vm, const struct op *op) {
    vm_access(vm, vm_in(vm, op, 0), 0, 1, ACCESS_READ).object->obstacles &= ~OBSTACLE_INVARIANT;
}

// A saved position is an empty object among the frame's.
void op_stack_save(struct machine *vm, const struct op *op) {
    struct object *mark = vm->frame->objects;
    if (!mark || mark->kind != OBJECT_OPAQUE) {
        mark = vm_new_stack_object(vm, 0, 1);
        mark->kind = OBJECT_OPAQUE;
        mark->number = vm->frame->stack_bytes;
    }
    *vm_out(vm, op) = pointer_to(mark, 0);
}

void op_stack_restore(struct machine *vm, const struct op *op) {
    const cell *position = vm_in(vm, op, 0);
    const struct object *mark = vm_object(vm, position);
    if (!mark || mark->kind != OBJECT_OPAQUE || mark->depth != vm->depth || position->bits)
        vm_undefined(vm, "it restores a stack position that this frame does not hold");
    vm_free_stack_objects(vm, mark);
    vm->frame->stack_bytes = mark->number;
}

static LLVMValueRef operand_of(LLVMValueRef value, LLVMOpcode opcode, unsigned position) {
    return value && ir_opcode(value) == opcode ? LLVMGetOperand(value, position) : NULL;
}

// The distance between two objects is not fixed, so the target is taken from the table's
// initializer: trunc (sub (ptrtoint TARGET, ptrtoint TABLE)).
void op_load_relative(struct machine *vm, const struct op *op) {
    const cell *pointer = vm_in(vm, op, 0);
    const uint64_t offset = vm_fixed(vm, vm_in(vm, op, 1), "the address of an access");
    const struct object *table = vm_access(vm, pointer, 0, 1, ACCESS_READ).object;
    const bool is_constant =
        table->obstacles & OBSTACLE_CONSTANT && !LLVMIsDeclaration(table->llvm);
    LLVMValueRef entries =
        is_constant ? LLVMIsAConstantArray(LLVMGetInitializer(table->llvm)) : NULL;
    const bool is_entry = entries && !pointer->bits && offset % 4 == 0 && offset < table->size;
    LLVMValueRef entry = is_entry && vm_type_of(vm, entries)->element->stride == 4
                             ? LLVMGetOperand(entries, offset / 4)
                             : NULL;
    LLVMValueRef distance = operand_of(entry, LLVMTrunc, 0);
    LLVMValueRef target = operand_of(operand_of(distance, LLVMSub, 0), LLVMPtrToInt, 0);
    if (!target || !(LLVMIsAGlobalVariable(target) || LLVMIsAFunction(target)) ||
        operand_of(operand_of(distance, LLVMSub, 1), LLVMPtrToInt, 0) != table->llvm)
        vm_unsupported(vm, "the interpreter does not model this table of relative pointers");
    *vm_out(vm, op) = pointer_to(vm_global(vm, target), 0);
}

static bool has_type_at(struct machine *vm, LLVMValueRef global, uint64_t offset,
                        LLVMMetadataRef identifier) {
    const unsigned kind = LLVMGetMDKindIDInContext(vm->context, "type", strlen("type"));
    size_t count;
    bool found = false;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef node =
            LLVMMetadataAsValue(vm->context, LLVMValueMetadataEntriesGetMetadata(entries, i));
        LLVMValueRef parts[2];
        if (LLVMValueMetadataEntriesGetKind(entries, i) != kind ||
            LLVMGetMDNodeNumOperands(node) != 2)
            continue;
        LLVMGetMDNodeOperands(node, parts);
        found |= LLVMIsAConstantInt(parts[0]) && LLVMConstIntGetZExtValue(parts[0]) == offset &&
                 parts[1] && LLVMValueAsMetadata(parts[1]) == identifier;
    }
    LLVMDisposeValueMetadataEntries(entries);
    return found;
}

void op_type_test(struct machine *vm, const struct op *op) {
    const cell *pointer = vm_in(vm, op, 0);
    const struct object *object = pointer->kind == CELL_ADDRESS ? vm_object(vm, pointer) : NULL;
    if (!object || pointer->bits >= object->size) {
        vm->result->deviations |= DEVIATION_UNCLEAR; // The lowered test may branch on poison.
        *vm_out(vm, op) =
            tainted_cell(0, !is_null(pointer), vm_unfixed_here(vm, taint_of(pointer, 1)));
        return;
    }
    const bool is_global = object->kind >= OBJECT_GLOBAL && object->kind <= OBJECT_FUNCTION;
    vm_charge(vm, 16);
    *vm_out(vm, op) =
        fixed_cell(is_global && has_type_at(vm, object->llvm, pointer->bits, op->detail));
}

// Stores that lane of the op's third operand, or loads that lane of its result.
static void access_lane(struct machine *vm, const struct op *op, unsigned lane, const cell *pointer,
                        uint64_t alignment, bool stores) {
    const struct type *type = op->from->scalar;
    const struct place place =
        access_for(vm, op, pointer, type->size, alignment, stores ? ACCESS_WRITE : ACCESS_READ);
    if (stores)
        vm_write(vm, place, type, vm_in(vm, op, 2) + lane * type->words);
    else
        vm_read(vm, place, type, vm_out(vm, op) + lane * type->words);
}

static void access_lanes(struct machine *vm, const struct op *op, bool stores) {
    const struct type *type = op->from->scalar;
    const cell *pointers = vm_in(vm, op, 0);
    uint64_t active = 0;
    // LangRef does not say whether the alignment holds where no lane is accessed.
    if (op->code != LANES_SCATTERED && (pointers->bits | pointers->unfixed) & (op->number - 1))
        vm->result->deviations |= DEVIATION_UNCLEAR;
    for (unsigned i = 0; i < op->from->lanes; i++) {
        if (!vm_fixed(vm, vm_in(vm, op, 1) + i, "the mask of an access"))
            continue;
        cell pointer = pointers[op->code == LANES_SCATTERED ? i : 0];
        if (pointer.kind == CELL_ADDRESS && (pointer.bits | pointer.unfixed) & (op->number - 1))
            vm_surely_undefined(vm, "the address of a masked access is not sure to be aligned");
        if (op->code != LANES_SCATTERED)
            pointer.bits += (op->code == LANES_PACKED ? active++ : i) * type->size;
        access_lane(vm, op, i, &pointer, 1, stores);
    }
}

void op_masked_load(struct machine *vm, const struct op *op) {
    copy_cells(vm_out(vm, op), vm_in(vm, op, 2), op->type->cells);
    access_lanes(vm, op, false);
}

void op_masked_store(struct machine *vm, const struct op *op) {
    access_lanes(vm, op, true);
}

static void access_columns(struct machine *vm, const struct op *op, bool stores) {
    const struct type *type = op->from->scalar;
    const uint64_t rows = op->number, stride = vm_fixed(vm, vm_in(vm, op, 1), "a stride");
    if (stride < rows || stride >> MIN(op->with->bits - 1, 32))
        vm_undefined(vm, "a matrix's stride is below its number of rows, or far too large");
    for (unsigned i = 0; i < op->from->lanes; i++) {
        cell pointer = *vm_in(vm, op, 0);
        pointer.bits += (i / rows * stride + i % rows) * type->size;
        access_lane(vm, op, i, &pointer, op->code ? 1 : type->alignment, stores);
    }
}

void op_load_columns(struct machine *vm, const struct op *op) {
    access_columns(vm, op, false);
}

void op_store_columns(struct machine *vm, const struct op *op) {
    access_columns(vm, op, true);
}

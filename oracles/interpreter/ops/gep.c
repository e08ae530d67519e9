// getelementptr, with inbounds, nusw and nuw.
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

static bool is_in_bounds(struct machine *vm, const cell *pointer) {
    const struct object *object = pointer->kind == CELL_ADDRESS ? vm_object(vm, pointer) : NULL;
    return object &&
           (object->kind == OBJECT_EXTERNAL || is_assembly(object) ? (int64_t)pointer->bits >= 0
                                                                   : pointer->bits <= object->size);
}

// Whether adding a fixed offset to the address keeps the promises of nusw and nuw.
static bool cannot_wrap(const cell *pointer, uint64_t offset, unsigned flags) {
    if (pointer->kind == CELL_ADDRESS)
        return offset_cannot_wrap((int64_t)pointer->bits) &&
               offset_cannot_wrap((int128)(int64_t)pointer->bits + (int64_t)offset) &&
               (!(flags & FLAG_NUW) || (int64_t)offset >= 0);
    uint64_t sum;
    return pointer->kind == CELL_FIXED &&
           !(flags & FLAG_NUW && __builtin_add_overflow(pointer->bits, offset, &sum)) &&
           !(flags & FLAG_NUSW && __builtin_add_overflow(pointer->bits, (int64_t)offset, &sum));
}

struct walk {
    unsigned flags;
    const struct type *word;
    cell pointer, total;
};

static cell word_operation(struct machine *vm, const struct walk *walk, enum integer_code code,
                           unsigned flags, cell left, cell right) {
    vm_integer(vm, &(struct integer_operation){code, flags, walk->word, &left, &right, NULL},
               &left);
    return left;
}

// Whether a step that is not known to keep its flags breaks them wherever the object lies.
static bool surely_breaks(struct machine *vm, const struct walk *walk, const cell *before,
                          const cell *offset) {
    if (offset->kind != CELL_FIXED || is_open(&walk->total, 1))
        return false;
    if (before->kind == CELL_FIXED || walk->total.kind == CELL_POISON)
        return true;
    const struct object *object = before->kind == CELL_ADDRESS ? vm_object(vm, before) : NULL;
    if (!object || object->obstacles & OBSTACLE_NO_DATA)
        return false;
    return walk->flags & FLAG_INBOUNDS ||
           (walk->flags & FLAG_NUW && offset_cannot_wrap((int64_t)offset->bits) &&
            before->bits <= object->size);
}

static void take_step(struct machine *vm, struct walk *walk, const struct gep_step *step,
                      const cell *index) {
    const unsigned wrap_flags = (walk->flags & FLAG_NUW) | (walk->flags & FLAG_NUSW ? FLAG_NSW : 0);
    cell offset;
    vm_resize(vm, step->type->scalar, walk->word, true, step->type->bits > 64 ? wrap_flags : 0,
              index, &offset);
    if (is_null(&offset))
        return;
    // Adding one object's address to a pointer into another gives no provenance.
    if (offset.kind == CELL_ADDRESS)
        offset = tainted_cell(offset.bits, offset.unfixed, vm_unfixed_here(vm, (struct taint){0}));
    if (step->scale != 1)
        offset = word_operation(vm, walk, INT_MUL, wrap_flags, offset, fixed_cell(step->scale));
    const cell before = walk->pointer;
    walk->pointer = word_operation(vm, walk, INT_ADD, 0, before, offset);
    if (!walk->flags || walk->pointer.kind == CELL_POISON)
        return;
    walk->total = word_operation(vm, walk, INT_ADD, wrap_flags, walk->total, offset);
    const bool holds = offset.kind == CELL_FIXED && walk->total.kind == CELL_FIXED &&
                       cannot_wrap(&before, offset.bits, walk->flags) &&
                       (!(walk->flags & FLAG_INBOUNDS) ||
                        (is_in_bounds(vm, &before) && is_in_bounds(vm, &walk->pointer)));
    if (holds)
        return;
    vm_guess_if(vm, !surely_breaks(vm, walk, &before, &offset));
    walk->pointer = vm_poison(vm);
}

void op_gep(struct machine *vm, const struct op *op) {
    const struct gep *gep = op->detail;
    const cell *base = vm_in(vm, op, 0);
    for (unsigned lane = 0; lane < op->type->lanes; lane++) {
        struct walk walk = {op->flags, op->type->scalar, base[op->from->is_vector ? lane : 0], {0}};
        for (const struct gep_step *step = gep->steps; step < gep->steps + gep->count; step++) {
            const unsigned first = step->type->is_vector ? lane * step->type->words : 0;
            take_step(vm, &walk, step, vm_slot(vm, step->index) + first);
        }
        vm_out(vm, op)[lane] = walk.pointer;
    }
}

void op_ptrmask(struct machine *vm, const struct op *op) {
    const struct walk walk = {.word = op->type->scalar};
    for (unsigned lane = 0; lane < op->type->lanes; lane++)
        vm_out(vm, op)[lane] =
            word_operation(vm, &walk, INT_AND, 0, vm_in(vm, op, 0)[lane], vm_in(vm, op, 1)[lane]);
}

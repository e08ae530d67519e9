// The interpreter's main loop. It runs the commonest ops in line, by functions called shortcuts. A
// shortcut that meets anything unusual returns false, and the op's general handler runs instead.
#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/narrow.h"

// What the loop keeps in the processor's registers.
struct view {
    struct machine *vm;
    const struct op *op;
    char *registers;
    const char *constants;
};

ALWAYS_INLINE const cell *in(const struct view *v, unsigned index) {
    return cells_at(v->registers, v->constants, v->op->in[index]);
}

ALWAYS_INLINE cell *out(const struct view *v) {
    return (cell *)(v->registers + v->op->result);
}

ALWAYS_INLINE bool give(const struct view *v, uint64_t bits) {
    *out(v) = fixed_cell(bits);
    return true;
}

ALWAYS_INLINE bool integer(const struct view *v, enum integer_code code) {
    const cell *left = in(v, 0), *right = in(v, 1);
    uint64_t bits;
    return !(left->kind | right->kind) &&
           narrow_integer(code, v->op->flags, v->op->bits, left->bits, right->bits, &bits) &&
           give(v, bits & v->op->number);
}

ALWAYS_INLINE bool compare(const struct view *v) {
    const cell *left = in(v, 0), *right = in(v, 1);
    return !(left->kind | right->kind) &&
           !(v->op->flags && (left->bits ^ right->bits) >> (v->op->bits - 1)) &&
           give(v, narrow_compare(v->op->code, v->op->bits, left->bits, right->bits));
}

ALWAYS_INLINE bool truncate_integer(const struct view *v) {
    const cell *value = in(v, 0);
    const uint64_t bits = value->bits & v->op->number;
    const unsigned flags = v->op->flags;
    if (value->kind || (flags & FLAG_NUW && bits != value->bits) ||
        (flags & FLAG_NSW &&
         sign_extend(bits, v->op->type->bits) != sign_extend(value->bits, v->op->bits)))
        return false;
    return give(v, bits);
}

ALWAYS_INLINE bool extend(const struct view *v, bool is_signed) {
    const cell *value = in(v, 0);
    const int64_t extended = sign_extend(value->bits, v->op->bits);
    return !value->kind && !(v->op->flags && extended < 0) &&
           give(v, is_signed ? extended & v->op->number : value->bits);
}

ALWAYS_INLINE bool double_arithmetic(const struct view *v) {
    const cell *left = in(v, 0), *right = in(v, 1);
    uint64_t bits;
    return !(left->kind | right->kind) &&
           host_double(v->op->code, left->bits, right->bits, &bits) && give(v, bits);
}

ALWAYS_INLINE bool choose(const struct view *v) {
    const cell *condition = in(v, 0);
    if (condition->kind)
        return false;
    *out(v) = *in(v, condition->bits ? 1 : 2);
    return true;
}

ALWAYS_INLINE bool step_pointer(const struct view *v) {
    const struct gep *gep = v->op->detail;
    const unsigned flags = v->op->flags;
    cell pointer = *in(v, 0);
    if (pointer.kind != CELL_ADDRESS)
        return false;
    const struct object *object = flags ? vm_object(v->vm, &pointer) : NULL;
    if (flags && (!object || pointer.bits > object->size))
        return false;
    for (const struct gep_step *step = gep->steps; step < gep->steps + gep->count; step++) {
        const cell *index = cells_at(v->registers, v->constants, step->index);
        int64_t offset;
        if (index->kind || __builtin_mul_overflow(sign_extend(index->bits, step->bits),
                                                  (int64_t)step->scale, &offset))
            return false;
        pointer.bits += offset;
        if (flags && (pointer.bits > object->size || (flags & FLAG_NUW && offset < 0)))
            return false;
    }
    *out(v) = pointer;
    return true;
}

// The object of an access that nothing stands in the way of, or NULL.
ALWAYS_INLINE struct object *reach(const struct view *v, const cell *pointer, unsigned size,
                                   enum access access) {
    const struct machine *vm = v->vm;
    const struct provenance *provenance = vm->provenances[pointer->tag & vm->provenance_mask];
    const struct restrictions *restrictions = &vm->frame->restrictions;
    const bool reads = access == ACCESS_READ;
    if (pointer->kind != CELL_ADDRESS || provenance->tag != pointer->tag ||
        provenance->denied & access ||
        provenance->created_at < (reads ? restrictions->read_floor : restrictions->write_floor))
        return NULL;
    struct object *object = provenance->object;
    if (object->obstacles & (reads ? READ_OBSTACLES : UINT16_MAX) ||
        pointer->bits >= object->size || pointer->bits + size > object->size ||
        (pointer->bits | pointer->unfixed) & (v->op->number - 1))
        return NULL;
    return object;
}

ALWAYS_INLINE bool load(const struct view *v, unsigned size) {
    const cell *pointer = in(v, 0);
    const struct object *object = reach(v, pointer, size, ACCESS_READ);
    if (!object)
        return false;
    const uint64_t offset = pointer->bits;
    uint64_t states = 0, bits = 0, unfixed;
    memcpy(&states, object->states + offset, size);
    memcpy(&bits, object->data + offset, size);
    if (states == (FIXED_STATES & low_bits(8 * size)))
        return give(v, bits);
    if (size != 8 || states != POINTER_STATES)
        return false;
    memcpy(&unfixed, object->masks + offset, sizeof unfixed);
    *out(v) = (cell){bits, unfixed, object->tags[offset / 8], CELL_ADDRESS};
    return true;
}

ALWAYS_INLINE bool store(const struct view *v, unsigned size) {
    const cell *value = in(v, 0), *pointer = in(v, 1);
    struct object *object = reach(v, pointer, size, ACCESS_WRITE);
    if (!object || value->kind == CELL_POISON)
        return false;
    const uint64_t states = FIXED_STATES, offset = pointer->bits;
    if (value->kind) {
        vm_write(v->vm, (struct place){object, offset, false}, v->op->from, value);
        return true;
    }
    memcpy(object->data + offset, &value->bits, size);
    memcpy(object->states + offset, &states, size);
    return true;
}

ALWAYS_INLINE bool follow(struct view *v, struct edge *edge) {
    struct block *target = edge->target;
    if (!edge->is_simple || v->vm->steps_left < (int64_t)target->cost)
        return false;
    v->vm->steps_left -= (int64_t)target->cost;
    for (const struct move *move = edge->moves; move < edge->moves + edge->move_count; move++)
        *(cell *)(v->registers + move->to) = *cells_at(v->registers, v->constants, move->from);
    edge->count++;
    target->count++;
    v->op = target->first;
    return true;
}

#define SHORTCUT(name, attempt)                                                                    \
    case SHORT_##name:                                                                             \
        if (G_UNLIKELY(!(attempt)))                                                                \
            break;                                                                                 \
        v.op++;                                                                                    \
        continue

static void run_until_halt(struct machine *vm) {
    struct view v = {vm, vm->next, vm->registers, vm->constants};
    for (;;) {
        switch (v.op->shortcut) {
            SHORTCUT(ADD, integer(&v, INT_ADD));
            SHORTCUT(SUB, integer(&v, INT_SUB));
            SHORTCUT(MUL, integer(&v, INT_MUL));
            SHORTCUT(SHL, integer(&v, INT_SHL));
            SHORTCUT(LSHR, integer(&v, INT_LSHR));
            SHORTCUT(ASHR, integer(&v, INT_ASHR));
            SHORTCUT(AND, integer(&v, INT_AND));
            SHORTCUT(OR, integer(&v, INT_OR));
            SHORTCUT(XOR, integer(&v, INT_XOR));
            SHORTCUT(INTEGER, integer(&v, v.op->code));
            SHORTCUT(ICMP, compare(&v));
            SHORTCUT(TRUNC, truncate_integer(&v));
            SHORTCUT(ZEXT, extend(&v, false));
            SHORTCUT(SEXT, extend(&v, true));
            SHORTCUT(DOUBLE, double_arithmetic(&v));
            SHORTCUT(SELECT, choose(&v));
            SHORTCUT(COPY, !in(&v, 0)->kind && give(&v, in(&v, 0)->bits));
            SHORTCUT(GEP, step_pointer(&v));
            SHORTCUT(LOAD_1, load(&v, 1));
            SHORTCUT(LOAD_2, load(&v, 2));
            SHORTCUT(LOAD_4, load(&v, 4));
            SHORTCUT(LOAD_8, load(&v, 8));
            SHORTCUT(STORE_1, store(&v, 1));
            SHORTCUT(STORE_2, store(&v, 2));
            SHORTCUT(STORE_4, store(&v, 4));
            SHORTCUT(STORE_8, store(&v, 8));
        case SHORT_JUMP:
            if (follow(&v, v.op->detail))
                continue;
            break;
        case SHORT_BRANCH:
            if (!in(&v, 0)->kind && (in(&v, 0)->bits ? follow(&v, v.op->detail)
                                                     : follow(&v, (struct edge *)v.op->detail + 1)))
                continue;
            break;
        case SHORT_HALT:
            return;
        default:
            break;
        }
        vm->op = v.op;
        vm->next = v.op + 1;
        v.op->run(vm, v.op);
        v = (struct view){vm, vm->next, vm->registers, vm->constants};
    }
}

// The caller waits at the first of these, and the return leads to the second.
static const struct op wait_then_halt[] = {{.shortcut = SHORT_NONE}, {.shortcut = SHORT_HALT}};

void vm_run(struct machine *vm, struct function *callee, struct callback_arguments given) {
    vm->op = wait_then_halt;
    vm_call_back(vm, callee, given);
    run_until_halt(vm);
}

void vm_run_from_outside(struct machine *vm, struct call_site *site, cell *arguments) {
    vm->op = wait_then_halt;
    vm_enter_from_outside(vm, site, arguments);
    run_until_halt(vm);
}

bool vm_waits_in_run(const struct frame *frame) {
    return frame->at == wait_then_halt;
}

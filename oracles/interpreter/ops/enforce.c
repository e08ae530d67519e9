// Checks a value against its attributes and metadata, such as range, nonnull and noundef.
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/integers.h"

static bool surely(struct machine *vm, LLVMIntPredicate predicate, const struct type *type,
                   const cell *left, const cell *right) {
    const cell answer = vm_compare(vm, predicate, type, left, right);
    return answer.kind == CELL_FIXED && answer.bits;
}

static bool is_in_range(struct machine *vm, const cell *ranges, unsigned count,
                        const struct type *type, const cell *lane) {
    for (unsigned i = 0; i < count; i++) {
        const cell *from = ranges + 2 * i * type->words, *to = from + type->words;
        const bool is_above = surely(vm, LLVMIntUGE, type, lane, from);
        const bool is_below = surely(vm, LLVMIntULT, type, lane, to);
        if (surely(vm, LLVMIntULE, type, from, to) ? is_above && is_below : is_above || is_below)
            return true;
        // Unfixed bits may straddle zero, and lie in the range only when read as signed.
        if (lane->kind != CELL_FIXED && surely(vm, LLVMIntSGE, type, lane, from) &&
            surely(vm, LLVMIntSLT, type, lane, to))
            return true;
    }
    return false;
}

// The name of a promise that the lane may break, or NULL.
static const char *broken_promise(struct machine *vm, const struct value_promises *promises,
                                  const struct type *type, const cell *lane) {
    static const cell null;
    const unsigned set = promises->promises;
    if (set & PROMISE_NONNULL && !surely(vm, LLVMIntNE, type, lane, &null))
        return "nonnull";
    if (set & PROMISE_ALIGN && (lane->bits | lane->unfixed) & (promises->alignment - 1))
        return "align";
    if (set & PROMISE_RANGE &&
        !is_in_range(vm, promises->ranges, promises->range_count, type, lane))
        return "range";
    if (promises->further_range && !is_in_range(vm, promises->further_range, 1, type, lane))
        return "range";
    if (set & PROMISE_NOFPCLASS && type->format &&
        vm_float_classes(type->format, real_of(type, lane)) & promises->excluded_classes)
        return "nofpclass";
    return NULL;
}

// Any object may lie where it has just the alignment that it is sure of.
static bool surely_breaks(const char *broken, const struct value_promises *promises,
                          const struct type *type, const cell *lane) {
    if (type->format)
        return !(vm_float_classes(type->format, real_of(type, lane)) & ~promises->excluded_classes);
    return !is_open(lane, type->words) ||
           (lane->kind == CELL_ADDRESS && g_str_equal(broken, "align"));
}

enum {
    POISONING = PROMISE_NONNULL | PROMISE_ALIGN | PROMISE_RANGE | PROMISE_NOFPCLASS,
    IMPLYING_NOUNDEF = PROMISE_NOUNDEF | PROMISE_DEREFERENCEABLE | PROMISE_DEREFERENCEABLE_OR_NULL,
};

static void poison_broken_lanes(struct machine *vm, const struct value_promises *promises,
                                const struct type *type, cell *value) {
    for (uint64_t i = 0; type->cells && i < type->count; i++) {
        const struct field field = field_of(type, i);
        poison_broken_lanes(vm, promises, field.type, value + field.cell);
    }
    for (unsigned i = 0; i < type->lanes; i++, value += type->words) {
        if (value->kind == CELL_POISON)
            continue;
        const char *broken = broken_promise(vm, promises, type->scalar, value);
        vm_guess_if(vm, broken && !surely_breaks(broken, promises, type->scalar, value));
        if (broken && promises->promises & IMPLYING_NOUNDEF)
            vm_surely_undefined(vm, "a value that must be well defined breaks its promise of `%s`",
                                broken);
        if (broken)
            vm_fill_poison(type->scalar, value, vm->op->origin);
    }
}

static void check_dereferenceable(struct machine *vm, const struct value_promises *promises,
                                  const cell *pointer) {
    const uint64_t size =
        MAX(promises->dereferenceable, is_null(pointer) ? 0 : promises->dereferenceable_or_null);
    const struct object *object = vm_object(vm, pointer);
    if (promises->promises & PROMISE_WRITABLE && size && object &&
        object->obstacles & (OBSTACLE_CONSTANT | OBSTACLE_INVARIANT))
        vm_undefined(vm, "a pointer to a constant is promised to be `writable`");
    vm_guess_if(vm, size && pointer->kind != CELL_FIXED && pointer->kind != CELL_ADDRESS);
    if (!vm_is_dereferenceable(vm, pointer, size))
        vm_surely_undefined(
            vm, "a pointer is not dereferenceable for the promised %" G_GUINT64_FORMAT " bytes",
            size);
}

void vm_enforce(struct machine *vm, const struct value_promises *promises, const struct type *type,
                cell *value) {
    if (promises->promises & POISONING)
        poison_broken_lanes(vm, promises, type, value);
    if (!(promises->promises & IMPLYING_NOUNDEF))
        return;
    // LangRef does not say that `sret` implies `noundef`, and LLVM passes poison for an unused one.
    vm_guess_if(vm, promises->abi & ABI_SRET && !(promises->promises & PROMISE_NOUNDEF) &&
                        (value->kind == CELL_POISON || value->kind == CELL_UNDEF));
    for (uint64_t i = 0; i < type->cells; i++) {
        if (value[i].kind == CELL_POISON || value[i].kind == CELL_UNDEF)
            vm_reject(vm, &value[i], "a noundef value");
    }
    if (promises->promises & IMPLYING_NOUNDEF & ~PROMISE_NOUNDEF)
        check_dereferenceable(vm, promises, value);
}

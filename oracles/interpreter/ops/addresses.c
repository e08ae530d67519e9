// Arithmetic and comparisons on addresses. A result is fixed only if it is the same wherever
// objects are placed: it may rely on offsets within one object, on bits below its alignment, and on
// objects not overlapping. Objects lie between page 1 and 2^62.
#include "oracles/interpreter/ops/integers.h"
#include "oracles/interpreter/ops/ops.h"

enum { FIRST_ADDRESS = 4096, REMEMBERED_PAIRS = 64 };

static bool is_symbolic(const cell *value) {
    return value->kind == CELL_ADDRESS || value->kind == CELL_NEGATED;
}

static bool same_object(const struct machine *vm, const cell *first, const cell *second) {
    const struct object *object = vm_object(vm, first);
    return first->tag == second->tag || (object && object == vm_object(vm, second));
}

static cell negate(cell value) {
    value.bits = -value.bits;
    if (is_symbolic(&value))
        value.kind = value.kind == CELL_ADDRESS ? CELL_NEGATED : CELL_ADDRESS;
    return value;
}

static bool is_stack(const struct object *object) {
    return object->kind == OBJECT_STACK;
}

// The two objects of in-bounds addresses, if nothing lets them share a byte.
static bool are_apart(const struct machine *vm, const cell *left, const cell *right) {
    const struct object *first = vm_object(vm, left), *second = vm_object(vm, right);
    if (!first || !second || left->bits > first->size || right->bits > second->size)
        return false;
    if (!first->size || !second->size || first->kind == OBJECT_BLOCK ||
        second->kind == OBJECT_BLOCK || original_of(first) == original_of(second))
        return false;
    const unsigned either = first->obstacles | second->obstacles;
    if (either & OBSTACLE_DEAD && is_stack(first) && is_stack(second))
        return false;
    const bool is_read_only = first->obstacles & second->obstacles & OBSTACLE_CONSTANT;
    return !(is_read_only && (first->is_mergeable || second->is_mergeable));
}

// If the subtrahend's object is the lower one, all the rest of it lies between the two. If not,
// the difference wraps. Vectorized loops test for overlap this way.
static bool distance(struct machine *vm, const cell *left, const cell *right, cell *out) {
    if (!are_apart(vm, left, right))
        return false;
    const uint64_t least = vm_object(vm, right)->size - right->bits + left->bits;
    *out = (cell){left->bits - right->bits, left->unfixed | right->unfixed, MIN(least, UINT32_MAX),
                  CELL_DISTANCE};
    return true;
}

static bool add(struct machine *vm, cell left, cell right, unsigned bits, cell *out) {
    if (left.kind != CELL_ADDRESS && is_symbolic(&right)) {
        const cell other = left;
        left = right;
        right = other;
    }
    if (left.kind == CELL_ADDRESS && right.kind == CELL_NEGATED)
        vm_check_relating(vm, &left, &right);
    if (is_symbolic(&left) && right.kind == CELL_FIXED) {
        *out = left;
    } else if (left.kind != CELL_ADDRESS || right.kind != CELL_NEGATED) {
        return false;
    } else if (same_object(vm, &left, &right)) {
        *out = (cell){0};
    } else {
        right = negate(right);
        return bits == 64 && distance(vm, &left, &right, out);
    }
    out->bits = (left.bits + right.bits) & low_bits(bits);
    return true;
}

// Whether a sum or difference that starts from an address keeps its nuw and nsw.
static bool cannot_wrap(const struct integer_operation *operation, const cell *result) {
    const bool adds = operation->code == INT_ADD;
    const bool swaps = adds && operation->left->kind == CELL_FIXED;
    const cell *address = swaps ? operation->right : operation->left;
    const cell *other = swaps ? operation->left : operation->right;
    if (operation->type->bits != 64 || address->kind != CELL_ADDRESS ||
        !offset_cannot_wrap((int64_t)address->bits))
        return false;
    const int128 offset = (int64_t)address->bits, change = (int64_t)other->bits;
    if (other->kind == CELL_FIXED)
        return offset_cannot_wrap(adds ? offset + change : offset - change) &&
               (change >= 0 || !(operation->flags & FLAG_NUW));
    return !adds && offset_cannot_wrap(change) &&
           (!(operation->flags & FLAG_NUW) || (result->kind == CELL_FIXED && offset >= change));
}

// Masking, setting or flipping bits below the alignment changes only the offset.
static bool change_low_bits(const struct integer_operation *operation, cell value, uint64_t mask,
                            cell *out) {
    const uint64_t all = low_bits(operation->type->bits);
    const bool negates = mask == all && (operation->code == INT_XOR || operation->code == INT_MUL);
    if (negates && !operation->flags) {
        *out = negate(value);
        out->bits = (out->bits - (operation->code == INT_XOR)) & all;
        return true;
    }
    if (operation->code == INT_AND && !(~mask & value.unfixed))
        value.bits &= mask;
    else if (operation->code == INT_XOR && !(mask & value.unfixed))
        value.bits ^= mask;
    else if (operation->code == INT_OR && !(mask & value.unfixed) &&
             !(operation->flags & FLAG_DISJOINT && value.bits & mask))
        value.bits |= mask;
    else
        return false;
    *out = value;
    return true;
}

// Combines comparisons between the same two objects, for both orders of them.
static bool combine_orders(const struct integer_operation *operation, cell *out) {
    cell order = *operation->left, other = *operation->right;
    if (order.kind != CELL_ORDER) {
        order = other;
        other = *operation->left;
    }
    const enum integer_code code = operation->code;
    if (code < INT_AND || code > INT_XOR || operation->flags ||
        (other.kind != CELL_FIXED && (other.kind != CELL_ORDER || other.tag != order.tag)))
        return false;
    // Bit 0 is the answer if the first object is lower, and bit 1 if it is higher.
    const unsigned first = order.bits ? 1 : 2;
    const unsigned second = other.kind == CELL_FIXED ? 3 * other.bits : other.bits ? 1 : 2;
    const unsigned both = code == INT_AND  ? first & second
                          : code == INT_OR ? first | second
                                           : first ^ second;
    order.bits = both & 1;
    *out = both == 0 || both == 3 ? fixed_cell(order.bits) : order;
    return true;
}

static bool is_jump_word(const cell *value) {
    return value->kind == CELL_ADDRESS && value->bits >> 40 == JUMP_WORD_OFFSET >> 40;
}

bool vm_address_arithmetic(struct machine *vm, const struct integer_operation *operation,
                           cell *out) {
    const cell left = *operation->left, right = *operation->right;
    if (is_jump_word(&left) || is_jump_word(&right))
        return false;
    if (left.kind == CELL_ORDER || right.kind == CELL_ORDER)
        return combine_orders(operation, out);
    if (operation->code == INT_ADD || operation->code == INT_SUB) {
        cell sum;
        if (!add(vm, left, operation->code == INT_ADD ? right : negate(right),
                 operation->type->bits, &sum) ||
            (operation->flags && !cannot_wrap(operation, &sum)))
            return false;
        *out = sum;
        return true;
    }
    if (is_symbolic(&left) && right.kind == CELL_FIXED)
        return change_low_bits(operation, left, right.bits, out);
    return is_symbolic(&right) && left.kind == CELL_FIXED &&
           change_low_bits(operation, right, left.bits, out);
}

static uint32_t pair_number(struct machine *vm, uint32_t first, uint32_t second) {
    GArray *pairs = vm->ordered_pairs;
    const uint64_t pair = (uint64_t)first << 32 | second;
    for (unsigned i = pairs->len; i-- > 0 && pairs->len - i <= REMEMBERED_PAIRS;) {
        if (g_array_index(pairs, uint64_t, i) == pair)
            return i;
    }
    vm_reserve(vm, sizeof pair);
    g_array_append_val(pairs, pair);
    return pairs->len - 1;
}

// The answer where the left object is the lower (-1) or the higher one (1): 0, 1, or -1 if the end
// of one touching the start of the other would change it.
static int answer_for(LLVMIntPredicate predicate, int order, bool may_touch) {
    const bool answer = predicate_holds(predicate, order);
    return may_touch && answer != predicate_holds(predicate, 0) ? -1 : answer;
}

static bool may_become_constant(const struct object *global) {
    return global->obstacles & OBSTACLE_CONSTANT ||
           LLVMGetLinkage(global->llvm) != LLVMExternalLinkage;
}

static bool compare_objects(struct machine *vm, LLVMIntPredicate predicate, const cell *left,
                            const cell *right, cell *out) {
    if (!are_apart(vm, left, right))
        return false;
    const struct object *first = vm_object(vm, left), *second = vm_object(vm, right);
    // A variable that keeps its first value may be made a constant, and then be merged.
    if (predicate <= LLVMIntNE && first->kind == OBJECT_GLOBAL && second->kind == OBJECT_GLOBAL &&
        (first->is_mergeable || second->is_mergeable) && may_become_constant(first) &&
        may_become_constant(second))
        return false;
    const int if_lower = answer_for(predicate, -1, left->bits == first->size && !right->bits);
    const int if_higher = answer_for(predicate, 1, right->bits == second->size && !left->bits);
    if (if_lower < 0 || if_higher < 0)
        return false;
    const uint32_t left_tag = first->provenance.tag, right_tag = second->provenance.tag;
    if (if_lower == if_higher)
        *out = fixed_cell(if_lower);
    else
        *out =
            (cell){left_tag < right_tag ? if_lower : if_higher, 1,
                   pair_number(vm, MIN(left_tag, right_tag), MAX(left_tag, right_tag)), CELL_ORDER};
    return true;
}

// `side` is 1 where the address is the left operand, and -1 where it is the right.
static bool compare_with_number(struct machine *vm, LLVMIntPredicate predicate, const cell *address,
                                uint64_t number, int side, cell *out) {
    const int64_t offset = (int64_t)address->bits, value = (int64_t)number;
    const struct object *object = offset || value ? vm_object(vm, address) : NULL;
    if (object && object->kind == OBJECT_BLOCK)
        vm_undefined(vm, "it compares the address of a block with a number other than null");
    if (!offset_cannot_wrap(offset) || value >= FIRST_ADDRESS + MIN(offset, 0))
        return false;
    const bool is_above = value >= 0 || predicate_is_signed(predicate);
    *out = fixed_cell(predicate_holds(predicate, is_above ? side : -side));
    return true;
}

bool vm_compare_addresses(struct machine *vm, LLVMIntPredicate predicate, const struct type *type,
                          const cell *left, const cell *right, cell *out) {
    const bool is_whole = type->bits == 64, is_equality = predicate <= LLVMIntNE;
    if (is_jump_word(left) || is_jump_word(right))
        return false;
    if (is_whole && left->kind == CELL_ADDRESS && right->kind == CELL_FIXED)
        return compare_with_number(vm, predicate, left, right->bits, 1, out);
    if (is_whole && left->kind == CELL_FIXED && right->kind == CELL_ADDRESS)
        return compare_with_number(vm, predicate, right, left->bits, -1, out);
    if (left->kind != CELL_ADDRESS || right->kind != CELL_ADDRESS)
        return false;
    const struct provenance *first = vm_provenance(vm, left), *second = vm_provenance(vm, right);
    if (type->holds_reference && (!first || !second)) {
        vm_guess_if(vm, true);
        *out = vm_poison(vm); // The optimizer may have relocated either one.
        return true;
    }
    vm_check_relating(vm, left, right);
    if (!same_object(vm, left, right))
        return is_whole && compare_objects(vm, predicate, left, right, out);
    const int64_t from = (int64_t)left->bits, to = (int64_t)right->bits;
    if (!is_equality && !(is_whole && offset_cannot_wrap(from) && offset_cannot_wrap(to)))
        return false;
    if (from == to && first != second)
        vm->result->deviations |= DEVIATION_EQUAL_POINTERS;
    *out = fixed_cell(predicate_holds(predicate, (from > to) - (from < to)));
    return true;
}

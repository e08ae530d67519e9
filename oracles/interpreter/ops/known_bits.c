// Integer operations on operands with unfixed bits. A bit of the result is fixed only if it is the
// same for every choice of them, and a result that is poison for some choice is poison.
#include "oracles/interpreter/ops/integers.h"

enum { FIRST_SCRATCH = 6 }; // Those below belong to integers.c.

// The bits that are known to be one, those that are unfixed, and the two together.
struct known {
    mpz_ptr ones, open, most;
};

struct analysis {
    struct machine *vm;
    const struct integer_operation *operation;
    unsigned bits;
    struct known left, right, result;
    mpz_ptr spare, corners[4];
};

static void get_open(const struct type *type, const cell *lane, mpz_ptr open) {
    mp_limb_t *limbs = mpz_limbs_write(open, type->words);
    for (unsigned i = 0; i < type->words; i++)
        limbs[i] = lane[i].unfixed;
    mpz_limbs_finish(open, type->words);
}

static void get_known(const struct type *type, const cell *lane, struct known known) {
    vm_get_number(type, lane, false, known.ones);
    get_open(type, lane, known.open);
    mpz_ior(known.most, known.ones, known.open);
}

void vm_bounds(const struct type *type, const cell *lane, bool is_signed, mpz_ptr least,
               mpz_ptr greatest) {
    const unsigned sign = type->bits - 1;
    vm_get_number(type, lane, false, least);
    get_open(type, lane, greatest);
    const bool sign_is_open = mpz_tstbit(greatest, sign);
    mpz_ior(greatest, greatest, least);
    if (lane->kind == CELL_NONZERO && !mpz_sgn(least) && !(is_signed && sign_is_open))
        mpz_set_ui(least, 1);
    if (lane->kind == CELL_DISTANCE && !is_signed)
        mpz_set_ui(least, lane->tag);
    if (!is_signed)
        return;
    if (sign_is_open) {
        mpz_setbit(least, sign);
        mpz_clrbit(greatest, sign);
    }
    if (mpz_tstbit(least, sign))
        mpz_cdiv_r_2exp(least, least, type->bits);
    if (mpz_tstbit(greatest, sign))
        mpz_cdiv_r_2exp(greatest, greatest, type->bits);
}

void vm_either(struct machine *vm, const cell *first, const cell *second, uint64_t cells,
               struct taint choice, cell *out) {
    vm_guess_if(vm, taint_of(first, cells).kind == CELL_POISON ||
                        taint_of(second, cells).kind == CELL_POISON);
    for (uint64_t i = 0; i < cells; i++) {
        const cell a = first[i], b = second[i];
        if (a.kind == CELL_ADDRESS && !memcmp(&a, &b, sizeof a)) {
            out[i] = a;
            continue;
        }
        struct taint taint = choice;
        taint_add_cells(&taint, &a, 1);
        taint_add_cells(&taint, &b, 1);
        out[i] = tainted_cell(a.bits, a.unfixed | b.unfixed | (a.bits ^ b.bits),
                              vm_unfixed_here(vm, taint));
    }
}

// The extremes of a sum, difference, product or left shift are among those of its operands' bounds.
static bool may_overflow(struct analysis *a, bool is_signed) {
    const struct integer_operation *operation = a->operation;
    const enum integer_code code = operation->code;
    vm_bounds(operation->type, operation->left, is_signed, a->corners[0], a->corners[1]);
    vm_bounds(operation->type, operation->right, is_signed && code != INT_SHL, a->corners[2],
              a->corners[3]);
    for (unsigned i = 0; i < 4; i++) {
        mpz_srcptr left = a->corners[i / 2], right = a->corners[2 + i % 2];
        if (code == INT_SHL)
            mpz_mul_2exp(a->spare, left, mpz_get_ui(right));
        else
            (code == INT_ADD   ? mpz_add
             : code == INT_SUB ? mpz_sub
                               : mpz_mul)(a->spare, left, right);
        if (!vm_number_fits(a->spare, a->bits, is_signed))
            return true;
    }
    return false;
}

static bool is_power_of_two(struct known known) {
    return !mpz_sgn(known.open) && mpz_popcount(known.ones) == 1;
}

static bool may_be_poison(struct analysis *a) {
    const enum integer_code code = a->operation->code;
    const unsigned flags = a->operation->flags;
    const bool shifts_right = code == INT_LSHR || code == INT_ASHR;
    const bool shifts =
        shifts_right || code == INT_SHL || code == INT_USHL_SAT || code == INT_SSHL_SAT;
    if (shifts && mpz_cmp_ui(a->right.most, a->bits) >= 0)
        return true;
    if ((flags & FLAG_NUW && may_overflow(a, false)) || (flags & FLAG_NSW && may_overflow(a, true)))
        return true;
    if (flags & FLAG_EXACT && shifts_right)
        return !mpz_divisible_2exp_p(a->left.most, mpz_get_ui(a->right.most));
    if (flags & FLAG_EXACT)
        return !is_power_of_two(a->right) || !mpz_divisible_p(a->left.most, a->right.ones);
    if (flags & FLAG_DISJOINT) {
        mpz_and(a->spare, a->left.most, a->right.most);
        return mpz_sgn(a->spare);
    }
    if (flags & FLAG_POISON_EDGE && code == INT_ABS)
        return mpz_tstbit(a->left.most, a->bits - 1) &&
               mpz_divisible_2exp_p(a->left.ones, a->bits - 1);
    return flags & FLAG_POISON_EDGE && !mpz_sgn(a->left.ones);
}

// The result is known to be zero outside the bits from `low` up to `high`.
static void open_between(struct analysis *a, uint64_t low, uint64_t high) {
    mpz_set_ui(a->result.ones, 0);
    mpz_set_si(a->result.open, -1);
    mpz_mul_2exp(a->result.open, a->result.open, MIN(low, a->bits));
    mpz_fdiv_r_2exp(a->result.open, a->result.open, MIN(high, a->bits));
}

static uint64_t length_of(mpz_srcptr number) {
    return mpz_sgn(number) ? mpz_sizeinbase(number, 2) : 0;
}

static uint64_t trailing_zeros(const struct analysis *a, mpz_srcptr number) {
    return MIN(mpz_scan1(number, 0), a->bits);
}

// A carry is known where the least and the greatest result agree on it.
static void add(struct analysis *a, bool subtracts) {
    if (subtracts) {
        mpz_sub(a->result.ones, a->left.ones, a->right.most);
        mpz_sub(a->spare, a->left.most, a->right.ones);
    } else {
        mpz_add(a->result.ones, a->left.ones, a->right.ones);
        mpz_add(a->spare, a->left.most, a->right.most);
    }
    mpz_xor(a->result.open, a->result.ones, a->spare);
    mpz_ior(a->result.open, a->result.open, a->left.open);
    mpz_ior(a->result.open, a->result.open, a->right.open);
}

static void multiply(struct analysis *a) {
    mpz_mul(a->spare, a->left.most, a->right.most);
    open_between(a,
                 MIN(trailing_zeros(a, a->left.open) + trailing_zeros(a, a->right.most),
                     trailing_zeros(a, a->right.open) + trailing_zeros(a, a->left.most)),
                 length_of(a->spare));
    mpz_mul(a->result.ones, a->left.ones, a->right.ones);
}

static void combine_bits(struct analysis *a, enum integer_code code) {
    void (*const combine)(mpz_ptr, mpz_srcptr, mpz_srcptr) = code == INT_AND  ? mpz_and
                                                             : code == INT_OR ? mpz_ior
                                                                              : mpz_xor;
    combine(a->result.ones, a->left.ones, a->right.ones);
    if (code == INT_XOR) {
        mpz_ior(a->result.open, a->left.open, a->right.open);
    } else {
        combine(a->result.open, a->left.most, a->right.most);
        mpz_xor(a->result.open, a->result.open, a->result.ones);
    }
}

// An operation that only moves bits moves the mask of unfixed ones in the same way.
static void permute(struct analysis *a) {
    const struct type *type = a->operation->type;
    const bool funnels = a->operation->code >= INT_FSHL;
    cell left[type->words], right[type->words], moved[type->words];
    struct integer_operation operation = *a->operation;
    operation.flags = 0;
    operation.left = left;
    operation.right = right;
    for (unsigned pass = 0; pass < 2; pass++) {
        vm_put_number(type, pass ? a->left.open : a->left.ones, left);
        vm_put_number(type, pass && funnels ? a->right.open : a->right.ones, right);
        vm_integer(a->vm, &operation, moved);
        vm_get_number(type, moved, false, pass ? a->result.open : a->result.ones);
    }
}

static void divide(struct analysis *a, bool wants_remainder) {
    if (!is_power_of_two(a->right)) {
        const uint64_t length = length_of(a->left.most);
        open_between(a, 0, wants_remainder ? MIN(length, length_of(a->right.most)) : length);
        return;
    }
    void (*const split)(mpz_ptr, mpz_srcptr, mp_bitcnt_t) =
        wants_remainder ? mpz_fdiv_r_2exp : mpz_fdiv_q_2exp;
    split(a->result.ones, a->left.ones, trailing_zeros(a, a->right.ones));
    split(a->result.open, a->left.open, trailing_zeros(a, a->right.ones));
}

static void analyse(struct analysis *a) {
    const struct integer_operation *operation = a->operation;
    const enum integer_code code = operation->code;
    open_between(a, 0, a->bits);
    if (code == INT_ADD || code == INT_SUB) {
        add(a, code == INT_SUB);
    } else if (code == INT_MUL) {
        multiply(a);
    } else if (code >= INT_AND && code <= INT_XOR) {
        combine_bits(a, code);
    } else if (code == INT_UDIV || code == INT_UREM) {
        divide(a, code == INT_UREM);
    } else if (code >= INT_CTPOP && code <= INT_CTTZ) {
        open_between(a, 0, g_bit_storage(a->bits));
    } else if (code == INT_BSWAP || code == INT_BITREVERSE ||
               (code >= INT_SHL && code <= INT_ASHR && !mpz_sgn(a->right.open)) ||
               (code >= INT_FSHL && !taint_of(operation->amount, operation->type->words).kind)) {
        permute(a);
    } else if (code == INT_LSHR) {
        open_between(a, 0, length_of(a->left.most));
    }
}

static void choose(struct machine *vm, const struct integer_operation *operation, cell *out) {
    static const LLVMIntPredicate prefers_left[] = {LLVMIntULE, LLVMIntUGE, LLVMIntSLE, LLVMIntSGE};
    static const LLVMIntPredicate prefers_right[] = {LLVMIntUGE, LLVMIntULE, LLVMIntSGE,
                                                     LLVMIntSLE};
    const struct type *type = operation->type;
    const unsigned which = operation->code - INT_UMIN;
    const cell left = vm_compare(vm, prefers_left[which], type, operation->left, operation->right);
    const cell right =
        vm_compare(vm, prefers_right[which], type, operation->left, operation->right);
    if (left.kind == CELL_FIXED && left.bits)
        copy_cells(out, operation->left, type->words);
    else if (right.kind == CELL_FIXED && right.bits)
        copy_cells(out, operation->right, type->words);
    else
        vm_either(vm, operation->left, operation->right, type->words, taint_of(&left, 1), out);
}

void vm_unfixed_integer(struct machine *vm, const struct integer_operation *operation, cell *out) {
    const struct type *type = operation->type;
    if (operation->code >= INT_UMIN && operation->code <= INT_SMAX) {
        choose(vm, operation, out);
        return;
    }
    mpz_t *s = vm->scratch + FIRST_SCRATCH;
    struct analysis a = {vm,
                         operation,
                         type->bits,
                         {s[0], s[1], s[2]},
                         {s[3], s[4], s[5]},
                         {s[6], s[7], NULL},
                         s[8],
                         {s[9], s[10], s[11], s[12]}};
    get_known(type, operation->left, a.left);
    get_known(type, operation->right, a.right);
    if (may_be_poison(&a)) {
        vm_guess_if(vm, true);
        vm_fill_poison(type, out, vm->op->origin);
        return;
    }
    analyse(&a);
    struct taint taint = taint_of(operation->left, type->words);
    taint_add_cells(&taint, operation->right, type->words);
    if (operation->code >= INT_FSHL)
        taint_add_cells(&taint, operation->amount, type->words);
    taint = vm_unfixed_here(vm, taint);
    mpz_fdiv_r_2exp(a.result.ones, a.result.ones, type->bits);
    mpz_fdiv_r_2exp(a.result.open, a.result.open, type->bits);
    for (unsigned i = 0; i < type->words; i++)
        out[i] =
            tainted_cell(mpz_getlimbn(a.result.ones, i), mpz_getlimbn(a.result.open, i), taint);
}

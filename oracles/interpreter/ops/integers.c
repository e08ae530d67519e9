// The meaning of every integer operation on fixed operands of any width.
#include "oracles/interpreter/ops/integers.h"

#include "oracles/interpreter/ops/narrow.h"

// Both readings of both operands.
struct numbers {
    unsigned bits, flags;
    mpz_ptr left, right, signed_left, signed_right;
    mpz_ptr result, spare;
};

static void make_signed(mpz_ptr number, unsigned bits) {
    if (mpz_tstbit(number, bits - 1))
        mpz_cdiv_r_2exp(number, number, bits);
}

void vm_get_number(const struct type *type, const cell *lane, bool is_signed, mpz_ptr number) {
    mp_limb_t *limbs = mpz_limbs_write(number, type->words);
    for (unsigned i = 0; i < type->words; i++)
        limbs[i] = lane[i].bits & ~lane[i].unfixed;
    mpz_limbs_finish(number, type->words);
    if (is_signed)
        make_signed(number, type->bits);
}

void vm_put_number(const struct type *type, mpz_ptr number, cell *out) {
    mpz_fdiv_r_2exp(number, number, type->bits);
    for (unsigned i = 0; i < type->words; i++)
        out[i] = fixed_cell(mpz_getlimbn(number, i));
}

bool vm_number_fits(mpz_srcptr number, unsigned bits, bool is_signed) {
    const size_t length = mpz_sgn(number) ? mpz_sizeinbase(number, 2) : 0;
    if (!is_signed)
        return mpz_sgn(number) >= 0 && length <= bits;
    return length < bits ||
           (mpz_sgn(number) < 0 && length == bits && mpz_scan1(number, 0) == bits - 1);
}

void vm_saturate(mpz_ptr number, unsigned bits, bool is_signed) {
    if (vm_number_fits(number, bits, is_signed))
        return;
    const bool is_negative = mpz_sgn(number) < 0;
    mpz_set_ui(number, 0);
    if (is_negative && !is_signed)
        return;
    mpz_setbit(number, bits - is_signed);
    if (is_negative)
        mpz_neg(number, number);
    else
        mpz_sub_ui(number, number, 1);
}

// Add, subtract, multiply or shift left, without wrapping.
static void grow(const struct numbers *n, enum integer_code code, bool is_signed) {
    mpz_srcptr left = is_signed ? n->signed_left : n->left;
    mpz_srcptr right = is_signed ? n->signed_right : n->right;
    if (code == INT_SHL)
        mpz_mul_2exp(n->result, left, mpz_get_ui(n->right));
    else
        (code == INT_ADD ? mpz_add : code == INT_SUB ? mpz_sub : mpz_mul)(n->result, left, right);
}

static bool wrap(const struct numbers *n, enum integer_code code) {
    if (n->flags & FLAG_NSW) {
        grow(n, code, true);
        if (!vm_number_fits(n->result, n->bits, true))
            return false;
    }
    grow(n, code, false);
    return !(n->flags & FLAG_NUW) || vm_number_fits(n->result, n->bits, false);
}

static bool saturate(const struct numbers *n, enum integer_code code, bool is_signed) {
    grow(n, code, is_signed);
    vm_saturate(n->result, n->bits, is_signed);
    return true;
}

static bool divide(struct machine *vm, const struct numbers *n, enum integer_code code) {
    const bool is_signed = code == INT_SDIV || code == INT_SREM;
    if (!mpz_sgn(n->right))
        vm_surely_undefined(vm, "it divides by zero");
    mpz_tdiv_qr(n->result, n->spare, is_signed ? n->signed_left : n->left,
                is_signed ? n->signed_right : n->right);
    if (!vm_number_fits(n->result, n->bits, is_signed))
        vm_surely_undefined(vm, "a signed division overflows");
    if (code == INT_UREM || code == INT_SREM)
        mpz_set(n->result, n->spare);
    return !(n->flags & FLAG_EXACT) || !mpz_sgn(n->spare);
}

static bool shift(const struct numbers *n, enum integer_code code) {
    if (mpz_cmp_ui(n->right, n->bits) >= 0)
        return false;
    if (code == INT_SHL)
        return wrap(n, code);
    if (code == INT_USHL_SAT || code == INT_SSHL_SAT)
        return saturate(n, INT_SHL, code == INT_SSHL_SAT);
    const unsigned long amount = mpz_get_ui(n->right);
    mpz_fdiv_q_2exp(n->result, code == INT_ASHR ? n->signed_left : n->left, amount);
    return !(n->flags & FLAG_EXACT) || mpz_divisible_2exp_p(n->left, amount);
}

static bool rearrange(const struct numbers *n, enum integer_code code) {
    mpz_set_ui(n->result, 0);
    for (unsigned i = 0; i < n->bits; i++) {
        if (!mpz_tstbit(n->left, i))
            continue;
        if (code == INT_CLMUL) {
            mpz_mul_2exp(n->spare, n->right, i);
            mpz_xor(n->result, n->result, n->spare);
        } else {
            mpz_setbit(n->result, (n->bits - 1 - i) ^ (code == INT_BSWAP ? 7 : 0));
        }
    }
    return true;
}

static bool count(const struct numbers *n, enum integer_code code) {
    if (code == INT_CTPOP)
        mpz_set_ui(n->result, mpz_popcount(n->left));
    else if (!mpz_sgn(n->left))
        mpz_set_ui(n->result, n->bits);
    else if (code == INT_CTLZ)
        mpz_set_ui(n->result, n->bits - mpz_sizeinbase(n->left, 2));
    else
        mpz_set_ui(n->result, mpz_scan1(n->left, 0));
    return mpz_sgn(n->left) || !(n->flags & FLAG_POISON_EDGE);
}

static bool choose(const struct numbers *n, bool is_signed, bool wants_least) {
    const int order =
        is_signed ? mpz_cmp(n->signed_left, n->signed_right) : mpz_cmp(n->left, n->right);
    mpz_set(n->result, (order < 0) == wants_least ? n->left : n->right);
    return true;
}

static bool funnel(const struct numbers *n, const struct integer_operation *operation) {
    vm_get_number(operation->type, operation->amount, false, n->spare);
    const unsigned long amount = mpz_fdiv_ui(n->spare, n->bits);
    mpz_mul_2exp(n->result, n->left, n->bits);
    mpz_ior(n->result, n->result, n->right);
    mpz_fdiv_q_2exp(n->result, n->result, operation->code == INT_FSHL ? n->bits - amount : amount);
    return true;
}

// Returns false for poison.
static bool compute(struct machine *vm, const struct numbers *n,
                    const struct integer_operation *operation) {
    const enum integer_code code = operation->code;
    switch (code) {
    case INT_ADD:
    case INT_SUB:
    case INT_MUL:
        return wrap(n, code);
    case INT_SHL:
    case INT_LSHR:
    case INT_ASHR:
    case INT_USHL_SAT:
    case INT_SSHL_SAT:
        return shift(n, code);
    case INT_AND:
    case INT_OR:
    case INT_XOR:
        mpz_and(n->spare, n->left, n->right);
        (code == INT_AND  ? mpz_and
         : code == INT_OR ? mpz_ior
                          : mpz_xor)(n->result, n->left, n->right);
        return !(n->flags & FLAG_DISJOINT) || !mpz_sgn(n->spare);
    case INT_UDIV:
    case INT_SDIV:
    case INT_UREM:
    case INT_SREM:
        return divide(vm, n, code);
    case INT_UMIN:
    case INT_UMAX:
    case INT_SMIN:
    case INT_SMAX:
        return choose(n, code >= INT_SMIN, code == INT_UMIN || code == INT_SMIN);
    case INT_UADD_SAT:
    case INT_SADD_SAT:
        return saturate(n, INT_ADD, code == INT_SADD_SAT);
    case INT_USUB_SAT:
    case INT_SSUB_SAT:
        return saturate(n, INT_SUB, code == INT_SSUB_SAT);
    case INT_ABS:
        mpz_abs(n->result, n->signed_left);
        return !(n->flags & FLAG_POISON_EDGE) || vm_number_fits(n->result, n->bits, true);
    case INT_CTPOP:
    case INT_CTLZ:
    case INT_CTTZ:
        return count(n, code);
    case INT_CLMUL:
    case INT_BSWAP:
    case INT_BITREVERSE:
        return rearrange(n, code);
    default:
        return funnel(n, operation);
    }
}

static void fixed_integer(struct machine *vm, const struct integer_operation *operation,
                          cell *out) {
    const struct type *type = operation->type;
    const struct numbers n = {type->bits,     operation->flags, vm->scratch[0], vm->scratch[1],
                              vm->scratch[2], vm->scratch[3],   vm->scratch[4], vm->scratch[5]};
    vm_get_number(type, operation->left, false, n.left);
    vm_get_number(type, operation->right, false, n.right);
    vm_get_number(type, operation->left, true, n.signed_left);
    vm_get_number(type, operation->right, true, n.signed_right);
    if (compute(vm, &n, operation))
        vm_put_number(type, n.result, out);
    else
        vm_fill_poison(type, out, vm->op->origin);
}

static bool try_narrow(const struct integer_operation *operation, cell *out) {
    const unsigned bits = operation->type->bits;
    const uint64_t left = operation->left->bits, right = operation->right->bits;
    uint64_t result;
    if (operation->code >= INT_FSHL)
        result = narrow_funnel(operation->code, bits, left, right, operation->amount->bits);
    else if (!narrow_integer(operation->code, operation->flags, bits, left, right, &result))
        return false;
    *out = fixed_cell(result & low_bits(bits));
    return true;
}

static bool may_equal(struct machine *vm, const struct type *type, const cell *lane, int value,
                      unsigned shift_by) {
    mpz_ptr number = vm->scratch[0];
    mpz_set_si(number, value);
    mpz_mul_2exp(number, number, shift_by);
    mpz_fdiv_r_2exp(number, number, type->bits);
    for (unsigned i = 0; i < type->words; i++) {
        if ((mpz_getlimbn(number, i) ^ lane[i].bits) & ~lane[i].unfixed)
            return false;
    }
    return true;
}

// Poison counts as any value here: its bits are all unfixed.
static void check_division(struct machine *vm, const struct integer_operation *operation) {
    const struct type *type = operation->type;
    const bool is_signed = operation->code == INT_SDIV || operation->code == INT_SREM;
    const bool may_overflow = is_signed && may_equal(vm, type, operation->right, -1, 0) &&
                              may_equal(vm, type, operation->left, 1, type->bits - 1);
    if (!may_overflow && !may_equal(vm, type, operation->right, 0, 0))
        return;
    for (unsigned i = 0; i < type->words; i++)
        vm_fixed(vm, &operation->right[i], "a divisor");
    if (!may_overflow)
        vm_surely_undefined(vm, "it divides by zero");
    for (unsigned i = 0; i < type->words; i++)
        vm_fixed(vm, &operation->left[i], "the overflow of a division");
}

void vm_integer(struct machine *vm, const struct integer_operation *operation, cell *out) {
    const struct type *type = operation->type;
    struct taint taint = taint_of(operation->left, type->words);
    taint_add_cells(&taint, operation->right, type->words);
    if (operation->code >= INT_FSHL)
        taint_add_cells(&taint, operation->amount, type->words);
    if (taint.kind == CELL_FIXED && type->words == 1 && try_narrow(operation, out))
        return;
    if (taint.kind != CELL_FIXED && operation->code >= INT_UDIV && operation->code <= INT_SREM)
        check_division(vm, operation);
    if (taint.kind == CELL_POISON) {
        vm_fill_poison(type, out, taint.origin);
        return;
    }
    // Unlike undef, an unfixed value is the same at both of its uses.
    if (taint.kind == CELL_UNFIXED && operation->left == operation->right &&
        (operation->code == INT_SUB || operation->code == INT_XOR)) {
        memset(out, 0, type->words * sizeof *out);
        return;
    }
    if (taint.kind != CELL_FIXED && type->words == 1 && vm_address_arithmetic(vm, operation, out))
        return;
    // Steps bound the run's time, so slow arithmetic costs more of them.
    const bool goes_by_bit = operation->code == INT_CLMUL || operation->code == INT_BSWAP ||
                             operation->code == INT_BITREVERSE;
    vm_charge(vm, 4 + type->words * type->words / 8 + (goes_by_bit ? type->bits / 2 : 0));
    if (taint.kind == CELL_FIXED)
        fixed_integer(vm, operation, out);
    else
        vm_unfixed_integer(vm, operation, out);
}

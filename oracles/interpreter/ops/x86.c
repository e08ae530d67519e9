// The x86 intrinsics, as Intel's manual defines their instructions. A lane of the result is unfixed
// if any lane that it reads is. Nothing says how poison and undef spread, so they end the run.
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/ops.h"
#include "oracles/x86/intrinsics.h"

#include <math.h>

// Most instructions treat each half of a 256-bit register by itself.
enum { HALF_BITS = 128 };

// The work on one lane of the result.
struct lane {
    struct machine *vm;
    const struct op *op;
    enum x86_operation operation;
    unsigned index, bits;
    unsigned half_lanes, half_start; // How many lanes a half has, and the first of this one's.
    uint64_t immediate;
    struct taint taint; // Of what it has read.
};

// A third operand has the type of the second.
static const struct type *operand_type(const struct op *op, unsigned operand) {
    return operand ? op->with : op->from;
}

static const cell *cell_of(const struct lane *it, unsigned operand, unsigned lane) {
    return vm_in(it->vm, it->op, operand) + lane;
}

static uint64_t bits_of(struct lane *it, unsigned operand, unsigned lane) {
    taint_add_cells(&it->taint, cell_of(it, operand, lane), 1);
    return cell_of(it, operand, lane)->bits;
}

static int64_t signed_of(struct lane *it, unsigned operand, unsigned lane) {
    return sign_extend(bits_of(it, operand, lane), operand_type(it->op, operand)->bits);
}

static int64_t saturate(const struct lane *it, int64_t value) {
    const int64_t greatest = (int64_t)low_bits(it->bits - 1);
    return CLAMP(value, -greatest - 1, greatest);
}

// In each half, the first operand gives the lower lanes and the second the upper ones.
struct source {
    unsigned operand, lane;
};

static struct source narrowed_source(const struct lane *it) {
    const unsigned each = it->half_lanes / 2, within = it->index - it->half_start;
    return (struct source){within / each, it->half_start / 2 + within % each};
}

static int64_t pack(struct lane *it) {
    const struct source from = narrowed_source(it);
    const int64_t value = signed_of(it, from.operand, from.lane);
    return it->operation == X86_PACK_SIGNED ? saturate(it, value)
                                            : CLAMP(value, 0, (int64_t)low_bits(it->bits));
}

static int64_t join_pair(struct lane *it, int sign) {
    const struct source from = narrowed_source(it);
    const int64_t first = signed_of(it, from.operand, 2 * from.lane);
    return first + sign * signed_of(it, from.operand, 2 * from.lane + 1);
}

static int64_t multiply_add(struct lane *it, bool first_is_signed) {
    int64_t sum = 0;
    for (unsigned i = 2 * it->index; i < 2 * it->index + 2; i++) {
        const int64_t first = first_is_signed ? signed_of(it, 0, i) : (int64_t)bits_of(it, 0, i);
        sum += first * signed_of(it, 1, i);
    }
    return sum;
}

static uint64_t sum_distances(struct lane *it, unsigned first, unsigned second, unsigned count) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < count; i++) {
        const uint64_t left = bits_of(it, 0, first + i), right = bits_of(it, 1, second + i);
        sum += MAX(left, right) - MIN(left, right);
    }
    return sum;
}

static uint64_t sum_sliding_distances(struct lane *it) {
    const unsigned control = it->immediate >> (it->half_start ? 3 : 0), start = 2 * it->half_start;
    return sum_distances(it, start + (control & 4) + it->index - it->half_start,
                         start + 4 * (control & 3), 4);
}

static uint64_t multiply_carryless(struct lane *it) {
    const uint128 left = bits_of(it, 0, it->immediate & 1);
    const uint64_t right = bits_of(it, 1, it->immediate >> 4 & 1);
    uint128 product = 0;
    for (unsigned bit = 0; bit < 64; bit++)
        product ^= right >> bit & 1 ? left << bit : 0;
    return product >> 64 * it->index;
}

static uint64_t find_minimum(struct lane *it) {
    unsigned least = 0;
    for (unsigned i = 1; i < it->half_lanes; i++) {
        const uint64_t value = bits_of(it, 0, i);
        least = value < bits_of(it, 0, least) ? i : least;
    }
    return it->index == 0 ? bits_of(it, 0, least) : it->index == 1 ? least : 0;
}

// The low 64 bits of a vector, or a scalar that stands for an immediate byte.
static uint64_t shared_count(struct lane *it) {
    const struct type *type = it->op->with;
    uint64_t count = 0;
    for (unsigned i = 0; i < type->lanes && i * type->bits < 64; i++)
        count |= bits_of(it, 1, i) << i * type->bits;
    if (!type->is_vector && count > UINT8_MAX)
        it->taint = vm_unfixed_here(it->vm, it->taint);
    return count;
}

static uint64_t shift(struct lane *it) {
    const enum x86_operation operation = it->operation;
    const uint64_t count =
        operation >= X86_SHIFT_EACH_LEFT ? bits_of(it, 1, it->index) : shared_count(it);
    if (operation == X86_SHIFT_SIGNED || operation == X86_SHIFT_EACH_SIGNED)
        return signed_of(it, 0, it->index) >> MIN(count, 63);
    const uint64_t value = bits_of(it, 0, it->index);
    if (count >= it->bits)
        return 0;
    return operation == X86_SHIFT_LEFT || operation == X86_SHIFT_EACH_LEFT ? value << count
                                                                           : value >> count;
}

static uint64_t gather_signs(struct lane *it) {
    uint64_t signs = 0;
    for (unsigned i = 0; i < it->op->from->lanes; i++)
        signs |= (uint64_t)(signed_of(it, 0, i) < 0) << i;
    return signs;
}

// Of floating-point lanes, only the signs count.
static bool test(struct lane *it) {
    const struct type *type = it->op->from;
    uint64_t set = 0, clear = 0;
    for (unsigned i = 0; i < type->lanes; i++) {
        const uint64_t value = bits_of(it, 0, i);
        const uint64_t mask = bits_of(it, 1, i) & ~low_bits(type->format ? type->bits - 1 : 0);
        set |= value & mask;
        clear |= ~value & mask;
    }
    return it->operation == X86_TEST_NONE  ? !set
           : it->operation == X86_TEST_ALL ? !clear
                                           : set && clear;
}

static uint64_t extract_field(struct lane *it) {
    const uint64_t value = bits_of(it, 0, 0), control = bits_of(it, 1, 0);
    const uint8_t start = control, length = control >> 8;
    return start < 64 ? value >> start & low_bits(MIN(length, 64)) : 0;
}

static uint64_t move_bits(struct lane *it, bool deposits) {
    const uint64_t value = bits_of(it, 0, 0), mask = bits_of(it, 1, 0);
    uint64_t result = 0;
    for (unsigned spread = 0, packed = 0; spread < it->bits; spread++) {
        if (!(mask >> spread & 1))
            continue;
        result |= deposits ? (value >> packed & 1) << spread : (value >> spread & 1) << packed;
        packed++;
    }
    return result;
}

static uint32_t crc(struct lane *it) {
    const uint32_t reflected_polynomial = 0x82f63b78;
    uint32_t sum = bits_of(it, 0, 0);
    const uint64_t data = bits_of(it, 1, 0);
    for (unsigned bit = 0; bit < it->op->with->bits; bit++)
        sum = sum >> 1 ^ ((sum ^ data >> bit) & 1 ? reflected_polynomial : 0);
    return sum;
}

// The result is the carry, then the sum.
static uint64_t with_carry(struct lane *it, bool adds) {
    const bool carry = bits_of(it, 0, 0);
    const uint128 left = bits_of(it, 1, 0), right = (uint128)bits_of(it, 2, 0) + carry;
    const uint128 whole = adds ? left + right : left - right;
    return it->index ? whole : whole >> it->bits & 1;
}

// Every format that these instructions take fits a double exactly.
static double real_value(struct lane *it, unsigned operand) {
    MPFR_DECL_INIT(number, WORKING_PRECISION);
    vm_unpack_real(it->op->from->format, bits_of(it, operand, it->index), number);
    return mpfr_get_d(number, MPFR_RNDN);
}

// A computed NaN has unfixed bits, but what it compares as is sure.
static bool is_surely_nan(const struct lane *it, unsigned operand) {
    const struct type *type = it->op->from;
    const struct real real = real_of(type, cell_of(it, operand, it->index));
    return !(vm_float_classes(type->format, real) & ~CLASS_NAN);
}

static bool compares(struct lane *it, LLVMRealPredicate predicate) {
    if (is_surely_nan(it, 0) || is_surely_nan(it, 1))
        return predicate & LLVMRealUNO;
    const double left = real_value(it, 0), right = real_value(it, 1);
    return predicate & (left < right ? LLVMRealOLT : left > right ? LLVMRealOGT : LLVMRealOEQ);
}

static bool compares_by_immediate(struct lane *it) {
    static const LLVMRealPredicate predicates[] = {
        LLVMRealOEQ, LLVMRealOLT, LLVMRealOLE, LLVMRealUNO,
        LLVMRealUNE, LLVMRealUGE, LLVMRealUGT, LLVMRealORD,
    };
    // Bit 3 turns the answer for a NaN around, and bit 4 only changes which NaNs signal.
    return compares(it, predicates[it->immediate & 7] ^ (it->immediate & 8 ? LLVMRealUNO : 0));
}

// What does not fit gives the least integer.
static uint64_t to_integer(struct lane *it) {
    const uint64_t least = UINT64_C(1) << (it->bits - 1);
    if (it->index >= it->op->from->lanes)
        return 0;
    if (is_surely_nan(it, 0))
        return least;
    const double value = real_value(it, 0);
    const double whole = it->operation == X86_ROUND_TO_INTEGER ? nearbyint(value) : trunc(value);
    return fabs(whole) < (double)least ? (uint64_t)(int64_t)whole : least;
}

static uint64_t lane_by_lane(struct lane *it) {
    const uint64_t left = bits_of(it, 0, it->index), right = bits_of(it, 1, it->index);
    const int64_t factor = sign_extend(right, it->bits);
    switch (it->operation) {
    case X86_MULTIPLY_HIGH:
        return sign_extend(left, it->bits) * factor >> 16;
    case X86_MULTIPLY_HIGH_UNSIGNED:
        return left * right >> 16;
    case X86_MULTIPLY_HIGH_ROUNDED:
        return (sign_extend(left, it->bits) * factor + (1 << 14)) >> 15;
    case X86_AVERAGE:
        return (left + right + 1) / 2;
    case X86_APPLY_SIGN:
        return factor < 0 ? -left : factor ? left : 0;
    default:
        return left & low_bits(MIN(right & UINT8_MAX, 64));
    }
}

static uint64_t compute_bits(struct lane *it) {
    switch (it->operation) {
    case X86_PACK_SIGNED:
    case X86_PACK_UNSIGNED:
        return pack(it);
    case X86_ADD_PAIRS:
    case X86_SUBTRACT_PAIRS:
        return join_pair(it, it->operation == X86_ADD_PAIRS ? 1 : -1);
    case X86_ADD_PAIRS_SATURATING:
    case X86_SUBTRACT_PAIRS_SATURATING:
        return saturate(it, join_pair(it, it->operation == X86_ADD_PAIRS_SATURATING ? 1 : -1));
    case X86_MULTIPLY_ADD_WORDS:
        return multiply_add(it, true);
    case X86_MULTIPLY_ADD_BYTES:
        return saturate(it, multiply_add(it, false));
    case X86_SUM_DISTANCES:
        return sum_distances(it, 8 * it->index, 8 * it->index, 8);
    case X86_SUM_SLIDING_DISTANCES:
        return sum_sliding_distances(it);
    case X86_MULTIPLY_CARRYLESS:
        return multiply_carryless(it);
    case X86_FIND_MINIMUM:
        return find_minimum(it);
    case X86_SHIFT_LEFT:
    case X86_SHIFT_RIGHT:
    case X86_SHIFT_SIGNED:
    case X86_SHIFT_EACH_LEFT:
    case X86_SHIFT_EACH_RIGHT:
    case X86_SHIFT_EACH_SIGNED:
        return shift(it);
    case X86_GATHER_SIGNS:
        return gather_signs(it);
    case X86_TEST_NONE:
    case X86_TEST_ALL:
    case X86_TEST_SOME:
        return test(it);
    case X86_COMPARE:
        return compares_by_immediate(it) ? UINT64_MAX : 0;
    case X86_ROUND_TO_INTEGER:
    case X86_TRUNCATE_TO_INTEGER:
        return to_integer(it);
    case X86_EXTRACT_FIELD:
        return extract_field(it);
    case X86_DEPOSIT_BITS:
    case X86_EXTRACT_BITS:
        return move_bits(it, it->operation == X86_DEPOSIT_BITS);
    case X86_CRC:
        return crc(it);
    case X86_ADD_WITH_CARRY:
    case X86_SUBTRACT_WITH_BORROW:
        return with_carry(it, it->operation == X86_ADD_WITH_CARRY);
    default:
        return lane_by_lane(it);
    }
}

static cell compute_real(const struct lane *it, enum float_code code, const cell *left,
                         const cell *right) {
    const struct op *op = it->op;
    const struct type *type = op->type->scalar;
    const struct type *from = code == FLOAT_CONVERT ? operand_type(op, op->code - 1)->scalar : type;
    cell result;
    vm_float(it->vm, &(struct float_operation){code, 0, type, from, {left, right}, 0}, &result);
    return result;
}

static cell join_real_pair(const struct lane *it) {
    const struct source from = narrowed_source(it);
    const cell *pair = cell_of(it, from.operand, 2 * from.lane);
    return compute_real(it, it->operation == X86_ADD_PAIRS ? FLOAT_ADD : FLOAT_SUB, pair, pair + 1);
}

static cell fused_subtract_and_add(const struct lane *it) {
    const struct type *type = it->op->type->scalar;
    const unsigned i = it->index;
    cell term =
        i % 2 ? *cell_of(it, 2, i) : compute_real(it, FLOAT_NEGATE, cell_of(it, 2, i), NULL);
    vm_float(it->vm,
             &(struct float_operation){
                 FLOAT_FMA, 0, type, type, {cell_of(it, 0, i), cell_of(it, 1, i), &term}, 0},
             &term);
    return term;
}

// Bit 2 asks for the current mode, which is always to nearest.
static enum float_code rounding_for(uint64_t immediate) {
    static const enum float_code modes[] = {FLOAT_ROUND_EVEN, FLOAT_FLOOR, FLOAT_CEIL, FLOAT_TRUNC};
    return modes[immediate & 4 ? 0 : immediate & 3];
}

static cell insert_float(const struct lane *it) {
    if (it->immediate >> it->index & 1)
        return fixed_cell(0);
    return (it->immediate >> 4 & 3) == it->index ? *cell_of(it, 1, it->immediate >> 6)
                                                 : *cell_of(it, 0, it->index);
}

static cell permute(struct lane *it) {
    const uint64_t control = bits_of(it, 1, it->index);
    if (it->operation == X86_PERMUTE)
        return *cell_of(it, 0, control % it->op->type->lanes);
    if (it->operation == X86_SHUFFLE_BYTES && control & 0x80)
        return fixed_cell(0);
    return *cell_of(it, 0, it->half_start + (control >> (it->bits == 64)) % it->half_lanes);
}

// A lane that is only moved, or that floats.c computes, keeps the bits that are fixed.
static cell compute(struct lane *it, bool is_scalar) {
    const unsigned i = it->index;
    if (is_scalar && i > 0)
        return *cell_of(it, 0, i);
    switch (it->operation) {
    case X86_SHUFFLE_BYTES:
    case X86_PERMUTE_WITHIN_HALVES:
    case X86_PERMUTE:
        return permute(it);
    case X86_BLEND:
        return *cell_of(it, signed_of(it, 2, i) < 0, i);
    case X86_INSERT_FLOAT:
        return insert_float(it);
    case X86_MINIMUM:
    case X86_MAXIMUM:
        return *cell_of(it, !compares(it, it->operation == X86_MINIMUM ? LLVMRealOLT : LLVMRealOGT),
                        i);
    case X86_SUBTRACT_AND_ADD:
        return compute_real(it, i % 2 ? FLOAT_ADD : FLOAT_SUB, cell_of(it, 0, i),
                            cell_of(it, 1, i));
    case X86_FUSED_SUBTRACT_AND_ADD:
        return fused_subtract_and_add(it);
    case X86_ROUND:
        return compute_real(it, rounding_for(it->immediate), cell_of(it, is_scalar, i), NULL);
    case X86_NARROW:
        return i < it->op->from->lanes
                   ? compute_real(it, FLOAT_CONVERT, cell_of(it, is_scalar, i), NULL)
                   : fixed_cell(0);
    default:
        if (it->op->type->format && it->operation != X86_COMPARE)
            return join_real_pair(it);
        return fixed_cell(compute_bits(it) & low_bits(it->bits));
    }
}

void op_x86(struct machine *vm, const struct op *op) {
    const struct x86_intrinsic *intrinsic = op->detail;
    const unsigned computed = op->code - (intrinsic->immediate_limit != 0);
    for (unsigned i = 0; i < computed; i++) {
        const struct taint taint = taint_of(vm_in(vm, op, i), operand_type(op, i)->cells);
        if (taint.kind == CELL_POISON || taint.kind == CELL_UNDEF)
            vm_unsupported(vm,
                           "the interpreter does not model poison or undef in an operand of @%s",
                           intrinsic->name);
    }
    vm_charge(vm, 2 * op->from->cells);
    struct lane lane = {.vm = vm, .op = op, .operation = intrinsic->operation};
    lane.bits = is_aggregate(op->type) ? op->with->bits : op->type->bits;
    lane.half_lanes = HALF_BITS / lane.bits;
    lane.immediate = intrinsic->immediate_limit ? vm_in(vm, op, computed)->bits : 0;
    for (; lane.index < op->type->cells; lane.index++) {
        lane.half_start = lane.index - lane.index % lane.half_lanes;
        lane.taint = (struct taint){0};
        const cell result = compute(&lane, intrinsic->is_scalar);
        const unsigned bits = is_aggregate(op->type) && !lane.index ? 1 : lane.bits;
        vm_out(vm, op)[lane.index] =
            lane.taint.kind == CELL_FIXED
                ? result
                : tainted_cell(0, low_bits(bits), vm_unfixed_here(vm, lane.taint));
    }
}

void op_x86_signs(struct machine *vm, const struct op *op) {
    for (unsigned i = 0; i < op->from->lanes; i++) {
        const uint64_t lane = vm_fixed(vm, vm_in(vm, op, 0) + i, "the mask of an access");
        vm_out(vm, op)[i] = fixed_cell(lane >> (op->from->bits - 1));
    }
}

// The x86 operations on integer lanes and on bits.
#include "oracles/interpreter/x86/lane.h"

static int64_t saturate(const struct lane *it, int64_t value) {
    const int64_t greatest = (int64_t)low_bits(it->bits - 1);
    return CLAMP(value, -greatest - 1, greatest);
}

static int64_t pack(struct lane *it) {
    const struct half_source from = narrowed_source(it);
    const int64_t value = signed_of(it, from.source, from.lane);
    return it->operation == X86_PACK_SIGNED ? saturate(it, value)
                                            : CLAMP(value, 0, (int64_t)low_bits(it->bits));
}

static int64_t join_pair(struct lane *it, int sign) {
    const struct half_source from = narrowed_source(it);
    const int64_t first = signed_of(it, from.source, 2 * from.lane);
    return first + sign * signed_of(it, from.source, 2 * from.lane + 1);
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
    const unsigned control = it->immediate >> (it->block_start ? 3 : 0),
                   start = 2 * it->block_start;
    return sum_distances(it, start + (control & 4) + it->index - it->block_start,
                         start + 4 * (control & 3), 4);
}

static uint64_t multiply_carryless(struct lane *it) {
    const uint128 left = bits_of(it, 0, it->block_start + (it->immediate & 1));
    const uint64_t right = bits_of(it, 1, it->block_start + (it->immediate >> 4 & 1));
    uint128 product = 0;
    for (unsigned bit = 0; bit < 64; bit++)
        product ^= right >> bit & 1 ? left << bit : 0;
    return product >> 64 * (it->index - it->block_start);
}

static uint64_t find_minimum(struct lane *it) {
    unsigned least = 0;
    for (unsigned i = 1; i < it->block_lanes; i++) {
        const uint64_t value = bits_of(it, 0, i);
        least = value < bits_of(it, 0, least) ? i : least;
    }
    return it->index == 0 ? bits_of(it, 0, least) : it->index == 1 ? least : 0;
}

// The low 64 bits of a vector, or a scalar that stands for an immediate byte.
static uint64_t shared_count(struct lane *it) {
    const struct type *type = source_type(it, 1);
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
    for (unsigned i = 0; i < source_type(it, 0)->lanes; i++)
        signs |= (uint64_t)(signed_of(it, 0, i) < 0) << i;
    return signs;
}

// Of floating-point lanes, only the signs count.
static bool test(struct lane *it) {
    const struct type *type = source_type(it, 0);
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
    for (unsigned bit = 0; bit < source_type(it, 1)->bits; bit++)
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

// Lanes of `width` bits, whatever lanes the operand's type has: LLVM's versions differ in that.
static uint64_t part_of(struct lane *it, unsigned source, unsigned index, unsigned width) {
    const unsigned bits = source_type(it, source)->bits;
    uint64_t part = 0;
    for (unsigned done = 0; done < width; done += bits) {
        const unsigned at = index * width + done;
        part |= bits_of(it, source, at / bits) >> at % bits << done;
    }
    return part & low_bits(width);
}

// Adds products to the first source. Bytes of the second are unsigned.
static int64_t dot_product(struct lane *it, unsigned width) {
    const unsigned count = it->bits / width;
    int64_t sum = signed_of(it, 0, it->index);
    for (unsigned i = count * it->index; i < count * (it->index + 1); i++) {
        const int64_t first = sign_extend(part_of(it, 1, i, width), width == 8 ? 64 : width);
        sum += first * sign_extend(part_of(it, 2, i, width), width);
    }
    return sum;
}

static uint64_t multiply_add_52(struct lane *it) {
    const uint128 left = bits_of(it, 1, it->index) & low_bits(52);
    const uint128 product = left * (bits_of(it, 2, it->index) & low_bits(52));
    const uint64_t part = it->operation == X86_MULTIPLY_ADD_HIGH_52 ? product >> 52 : product;
    return bits_of(it, 0, it->index) + (part & low_bits(52));
}

// The immediate first shuffles the second source by groups of four bytes.
static uint64_t sum_block_distances(struct lane *it) {
    const unsigned start = 2 * it->block_start, within = it->index - it->block_start;
    uint64_t sum = 0;
    for (unsigned i = 0; i < 4; i++) {
        const unsigned shuffled = within / 4 * 8 + within % 4 + i;
        const unsigned group = it->immediate >> shuffled / 4 * 2 & 3;
        sum += sum_distances(it, start + within / 2 * 4 + i, start + 4 * group + shuffled % 4, 1);
    }
    return sum;
}

// In the field of AES.
static uint8_t galois_product(uint8_t left, uint8_t right) {
    uint8_t product = 0;
    for (; right; right >>= 1) {
        product ^= right & 1 ? left : 0;
        left = left << 1 ^ (left & 0x80 ? 0x1b : 0);
    }
    return product;
}

// The 254th power.
static uint8_t galois_inverse(uint8_t value) {
    uint8_t inverse = 1;
    for (unsigned i = 0; i < 7; i++) {
        value = galois_product(value, value);
        inverse = galois_product(inverse, value);
    }
    return inverse;
}

static uint64_t galois_affine(struct lane *it) {
    const uint8_t given = bits_of(it, 0, it->index);
    const uint8_t value = it->operation == X86_GALOIS_AFFINE ? given : galois_inverse(given);
    const uint64_t matrix = part_of(it, 1, it->index / 8, 64);
    uint64_t result = it->immediate;
    for (unsigned bit = 0; bit < 8; bit++)
        result ^= (uint64_t)__builtin_parityll(matrix >> 8 * (7 - bit) & value) << bit;
    return result;
}

static uint64_t find_conflicts(struct lane *it) {
    const uint64_t value = bits_of(it, 0, it->index);
    uint64_t equal = 0;
    for (unsigned i = 0; i < it->index; i++)
        equal |= (uint64_t)(bits_of(it, 0, i) == value) << i;
    return equal;
}

// The immediate is a truth table, in which the first source gives the highest bit of the row.
static uint64_t ternary_logic(struct lane *it) {
    const uint64_t a = bits_of(it, 0, it->index), b = bits_of(it, 1, it->index);
    const uint64_t c = bits_of(it, 2, it->index);
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++) {
        if (it->immediate >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    }
    return result;
}

// Eight bytes of `data`, rotated to the bit that this byte of the other source names.
static uint64_t select_from_word(struct lane *it, unsigned data) {
    const uint64_t word = part_of(it, data, it->index / 8, 64);
    const unsigned first = bits_of(it, !data, it->index) % 64;
    return word >> first | word << -first % 64;
}

static uint64_t add_masks(struct lane *it) {
    const uint64_t left = part_of(it, 0, 0, it->type->lanes);
    return (left + part_of(it, 1, 0, it->type->lanes)) >> it->index;
}

static uint64_t narrow(struct lane *it) {
    const uint64_t value = bits_of(it, 0, it->index);
    if (it->operation == X86_NARROW_SIGNED)
        return saturate(it, signed_of(it, 0, it->index));
    return it->operation == X86_NARROW ? value : MIN(value, low_bits(it->bits));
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
    case X86_GALOIS_MULTIPLY:
        return galois_product(left, right);
    case X86_APPLY_SIGN:
        return factor < 0 ? -left : factor ? left : 0;
    default:
        return left & low_bits(MIN(right & UINT8_MAX, 64));
    }
}

uint64_t x86_integer_lane(struct lane *it) {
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
    case X86_DOT_BYTES:
    case X86_DOT_WORDS:
        return dot_product(it, it->operation == X86_DOT_BYTES ? 8 : 16);
    case X86_DOT_BYTES_SATURATING:
    case X86_DOT_WORDS_SATURATING:
        return saturate(it, dot_product(it, it->operation == X86_DOT_BYTES_SATURATING ? 8 : 16));
    case X86_MULTIPLY_ADD_LOW_52:
    case X86_MULTIPLY_ADD_HIGH_52:
        return multiply_add_52(it);
    case X86_SUM_BLOCK_DISTANCES:
        return sum_block_distances(it);
    case X86_GALOIS_AFFINE:
    case X86_GALOIS_AFFINE_INVERSE:
        return galois_affine(it);
    case X86_FIND_CONFLICTS:
        return find_conflicts(it);
    case X86_TERNARY_LOGIC:
        return ternary_logic(it);
    case X86_SELECT_BYTES:
    case X86_SELECT_BITS:
        return select_from_word(it, it->operation == X86_SELECT_BYTES);
    case X86_ADD_MASKS:
        return add_masks(it);
    case X86_BROADCAST_MASK:
        return bits_of(it, 0, 0);
    case X86_NARROW:
    case X86_NARROW_SIGNED:
    case X86_NARROW_UNSIGNED:
        return narrow(it);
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

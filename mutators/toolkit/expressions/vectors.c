#include "mutators/toolkit/expressions/vectors.h"

#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum pattern {
    SCATTERED,
    SPLAT,
    REVERSED,
    SLID,
    BLENDED,
    INTERLEAVED,
    STRIDED,
    STRETCHED,
    REPEATED,
    EXCHANGED,
    PATTERN_COUNT,
};

static unsigned patterned_index(mutation *m, enum pattern pattern, unsigned lane, unsigned source,
                                unsigned offset, unsigned group) {
    switch (pattern) {
    case SPLAT:
        return offset;
    case REVERSED:
        return source - 1 - lane % source;
    case SLID:
        return lane + offset;
    case BLENDED:
        return lane % source + rng_below(m->rng, 2) * source;
    case INTERLEAVED: // Within groups, as x86 unpacks within 128 bits.
        return lane / group * group + lane % group / 2 + offset % 2 * group / 2 + lane % 2 * source;
    case STRIDED:
        return lane * group + offset % group;
    case STRETCHED:
        return lane % group ? source + lane : lane / group;
    case REPEATED: // One small permutation, in every group.
        return lane / group * group + (offset * 2654435761U >> lane % group * 3) % group;
    case EXCHANGED:
        return lane ^ group / 2;
    default:
        return rng_below(m->rng, 2 * source);
    }
}

void random_mask(mutation *m, int *mask, unsigned lanes, unsigned source) {
    enum pattern pattern = rng_below(m->rng, PATTERN_COUNT);
    unsigned offset = rng_percent(m->rng, 30) ? 0 : rng_below(m->rng, source + 1);
    unsigned group = 2U << rng_below(m->rng, 3);
    // Moving neighbours together is a shuffle of wider lanes.
    unsigned run = lanes % 2 == 0 && source % 2 == 0 && rng_percent(m->rng, 20) ? 2 : 1;
    for (unsigned i = 0; i < lanes; i += run) {
        unsigned index = patterned_index(m, pattern, i / run, source / run, offset, group) * run;
        for (unsigned j = 0; j < run; j++)
            mask[i + j] = (int)((index + j) % (2 * source));
    }
    if (rng_percent(m->rng, 20)) {
        unsigned lane = rng_below(m->rng, lanes);
        mask[lane] = (int)rng_below(m->rng, 2 * source);
    }
}

static LLVMValueRef lane_index(mutation *m, LLVMTypeRef vector) {
    unsigned lanes = ir_lane_count(vector);
    LLVMTypeRef type = int_type(m, rng_percent(m->rng, 50) ? 64 : 32);
    if (rng_percent(m->rng, 85))
        return int_constant(type, rng_percent(m->rng, 30) ? 0 : rng_below(m->rng, lanes));
    LLVMValueRef index = variable_value(m, type);
    if (lanes & (lanes - 1))
        return LLVMBuildURem(m->builder, index, int_constant(type, lanes), "");
    return LLVMBuildAnd(m->builder, index, int_constant(type, lanes - 1), "");
}

static LLVMTypeRef related_vector(mutation *m, LLVMTypeRef type) {
    unsigned lanes = ir_lane_count(type), roll = rng_below(m->rng, 100);
    if (roll < 15 && lanes * 2 <= MAX_LANES && total_bits(type) <= 512)
        lanes *= 2;
    else if (roll < 35 && lanes >= 4)
        lanes /= 2;
    else if (roll < 40)
        return random_vector_of(m, ir_scalar_type(type));
    return LLVMVectorType(ir_scalar_type(type), lanes);
}

static LLVMValueRef shuffle_of(mutation *m, LLVMValueRef first, const int *mask, unsigned lanes) {
    LLVMTypeRef type = LLVMTypeOf(first);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 65)
        return build_shuffle(m, first, roll < 15 ? LLVMConstNull(type) : any_value(m, type), mask,
                             lanes);
    int folded[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        folded[i] = mask[i] % (int)ir_lane_count(type);
    return build_shuffle(m, first, NULL, folded, lanes);
}

static LLVMValueRef shuffle(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMTypeRef source = related_vector(m, type);
    int mask[MAX_LANES];
    random_mask(m, mask, ir_lane_count(type), ir_lane_count(source));
    return shuffle_of(m, build_operand(m, source, depth), mask, ir_lane_count(type));
}

// Horizontal operations pair even lanes with odd ones; other masks come out alike or unrelated.
static LLVMValueRef operation_on_shuffles(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMTypeRef source = related_vector(m, type);
    unsigned lanes = ir_lane_count(type), style = rng_below(m->rng, 3);
    LLVMValueRef first = build_operand(m, source, depth), second = any_value(m, source), sides[2];
    int mask[MAX_LANES];
    for (unsigned side = 0; side < 2; side++) {
        if (side == 0 || style == 1)
            random_mask(m, mask, lanes, ir_lane_count(source));
        for (unsigned i = 0; i < lanes && style == 0; i++)
            mask[i] = (int)((2 * i + side) % (2 * ir_lane_count(source)));
        sides[side] = build_shuffle(m, first, second, mask, lanes);
        if (style == 2)
            first = variable_value(m, source);
    }
    return build_operation(m, random_operation(m, BINARY & ~DIVISIONS, type), sides);
}

// Two like computations, so that the shuffle can move through them.
static LLVMValueRef shuffle_of_twins(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMTypeRef source = related_vector(m, type);
    unsigned kind = rng_below(m->rng, 5), groups = kind == 0 ? COMPARES : BINARY;
    const struct operation *operation = random_operation(m, groups, source);
    LLVMTypeRef other = rng_percent(m->rng, 50) ? narrower_type(m, source) : wider_type(m, source);
    LLVMValueRef twins[2], operands[2] = {0};
    for (unsigned i = 0; i < 2; i++) {
        if (kind == 1) {
            twins[i] = convert_number(m, build_operand(m, other, depth), source);
            continue;
        }
        if (i == 0 || rng_percent(m->rng, 60))
            operands[0] = build_operand(m, source, depth);
        operands[1] = partner_for(m, operation, source);
        twins[i] = build_operation(m, operation, operands);
        if (rng_percent(m->rng, 30))
            operation = random_operation(m, operation->group, source);
    }
    int mask[MAX_LANES];
    random_mask(m, mask, ir_lane_count(type), ir_lane_count(source));
    return convert_number(m, build_shuffle(m, twins[0], twins[1], mask, ir_lane_count(type)), type);
}

// Computes on vectors with poison in some lanes, then takes those lanes from elsewhere.
static LLVMValueRef with_dead_lanes(mutation *m, LLVMTypeRef type, unsigned depth) {
    unsigned lanes = ir_lane_count(type);
    uint64_t dead = rng_percent(m->rng, 30) ? ~UINT64_C(0) << (lanes + 1) / 2 : rng_next(m->rng);
    unsigned alive = rng_below(m->rng, (lanes + 1) / 2);
    dead &= ~(UINT64_C(1) << alive);
    int mask[MAX_LANES];
    LLVMValueRef operands[2];
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef whole = side ? any_value(m, type) : build_operand(m, type, depth);
        bool stays = rng_percent(m->rng, 40), all_dead = rng_percent(m->rng, 60);
        random_mask(m, mask, lanes, lanes);
        for (unsigned i = 0; i < lanes; i++) {
            bool is_poison = dead >> i & 1 && (all_dead || rng_percent(m->rng, 50));
            mask[i] = is_poison ? -1 : stays ? (int)i : mask[i] % (int)lanes;
        }
        operands[side] = build_shuffle(m, whole, NULL, mask, lanes);
    }
    LLVMValueRef value =
        build_operation(m, random_operation(m, BINARY & ~DIVISIONS, type), operands);
    if (rng_percent(m->rng, 40))
        value = operate_on(m, COMPUTATIONS & ~DIVISIONS, value);
    bool blends = rng_percent(m->rng, 50);
    for (unsigned i = 0; i < lanes; i++)
        mask[i] = (int)(!(dead >> i & 1) ? i : blends ? lanes + i : alive);
    return build_shuffle(m, value, blends ? any_value(m, type) : NULL, mask, lanes);
}

static LLVMValueRef inserts(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMTypeRef lane = ir_scalar_type(type);
    bool fills = ir_lane_count(type) <= 4 && rng_percent(m->rng, 50);
    LLVMValueRef vector = fills ? LLVMGetPoison(type) : any_value(m, type);
    unsigned count = fills ? ir_lane_count(type) : rng_between(m->rng, 1, 3);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef index = fills ? int_constant(int_type(m, 64), i) : lane_index(m, type), scalar;
        if (rng_percent(m->rng, 40)) {
            LLVMValueRef source = variable_value(m, related_vector(m, type));
            scalar =
                LLVMBuildExtractElement(m->builder, source, lane_index(m, LLVMTypeOf(source)), "");
            scalar = rng_percent(m->rng, 40) ? operate_on(m, COMPUTATIONS, scalar) : scalar;
        } else {
            scalar =
                rng_percent(m->rng, 20) ? random_constant(m, lane) : build_operand(m, lane, depth);
        }
        vector = LLVMBuildInsertElement(m->builder, vector, scalar, index, "");
    }
    return vector;
}

// The same bits in lanes of another width; NULL if the width drawn does not divide them.
static LLVMTypeRef same_bits(mutation *m, LLVMTypeRef type) {
    static const unsigned widths[] = {1, 8, 8, 16, 16, 32, 32, 64, 64, 128};
    unsigned width = RNG_PICK(m->rng, widths), bits = total_bits(type);
    if (bits % width || bits / width > MAX_LANES || width == ir_lane_bits(type) ||
        ir_lane_bits(type) == 80)
        return NULL;
    return bits == width ? int_type(m, width) : LLVMVectorType(int_type(m, width), bits / width);
}

static LLVMValueRef reinterpretation(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMTypeRef other = same_bits(m, type);
    if (!other)
        return NULL;
    return LLVMBuildBitCast(m->builder, build_expression(m, other, depth / 2), type, "");
}

static LLVMValueRef reversal(mutation *m, LLVMTypeRef type, unsigned depth) {
    LLVMValueRef vector = build_operand(m, type, depth);
    return call_overloaded(m, "llvm.vector.reverse", &vector, 1);
}

LLVMValueRef build_lane_moves(mutation *m, LLVMTypeRef type, unsigned depth) {
    static LLVMValueRef (*const moves[])(mutation *, LLVMTypeRef, unsigned) = {
        shuffle,
        shuffle,
        shuffle,
        operation_on_shuffles,
        operation_on_shuffles,
        shuffle_of_twins,
        shuffle_of_twins,
        with_dead_lanes,
        with_dead_lanes,
        inserts,
        inserts,
        reinterpretation,
        reinterpretation,
        reinterpretation,
    };
    if (!ir_is_vector(type))
        return NULL;
    return (rng_percent(m->rng, 2) ? reversal : RNG_PICK(m->rng, moves))(m, type, depth);
}

LLVMValueRef build_reduction(mutation *m, LLVMValueRef vector) {
    static const char *const on_integers[] = {"add", "add",  "mul",  "and",  "or",
                                              "xor", "smin", "smax", "umin", "umax"};
    static const char *const on_floats[] = {"fadd", "fmul", "fmin", "fmax", "fminimum", "fmaximum"};
    LLVMTypeRef type = LLVMTypeOf(vector);
    unsigned choice =
        rng_below(m->rng, is_integral(type) ? G_N_ELEMENTS(on_integers) : G_N_ELEMENTS(on_floats));
    g_autofree char *name = g_strconcat(
        "llvm.vector.reduce.", is_integral(type) ? on_integers[choice] : on_floats[choice], NULL);
    if (is_integral(type) || choice >= 2)
        return call_overloaded(m, name, &vector, 1);
    LLVMValueRef arguments[] = {any_value(m, ir_scalar_type(type)), vector};
    return ir_build_call(m->builder, ir_intrinsic(m->module, name, &type, 1), arguments, 2);
}

// Folds the upper half onto the lower until one lane is left, as vectorizers once did.
static LLVMValueRef halving_reduction(mutation *m, LLVMValueRef vector) {
    LLVMTypeRef type = LLVMTypeOf(vector);
    const struct operation *operation =
        random_operation(m, ARITHMETIC | BITWISE | EXTREMA | FLOAT_BINARY, type);
    for (unsigned half = ir_lane_count(type) / 2; half > 0; half /= 2) {
        int mask[MAX_LANES];
        for (unsigned i = 0; i < ir_lane_count(type); i++)
            mask[i] = i < half ? (int)(half + i) : -1;
        LLVMValueRef upper = build_shuffle(m, vector, NULL, mask, ir_lane_count(type));
        vector = build_operation(m, operation, (LLVMValueRef[]){vector, upper});
    }
    return LLVMBuildExtractElement(m->builder, vector, int_constant(int_type(m, 64), 0), "");
}

// An operation or a comparison on two lanes, which could be done on the vectors instead.
static LLVMValueRef operation_on_lanes(mutation *m, LLVMValueRef vector) {
    LLVMTypeRef type = LLVMTypeOf(vector), lane = ir_scalar_type(type);
    const struct operation *operation = random_operation(m, BINARY, lane);
    bool compares = rng_percent(m->rng, 40);
    LLVMValueRef sides[2];
    for (unsigned i = 0; i < 2; i++) {
        sides[i] = LLVMBuildExtractElement(m->builder, vector, lane_index(m, type), "");
        if (compares)
            sides[i] = operate_on(m, COMPARES, sides[i]);
        if (rng_percent(m->rng, 40))
            vector = variable_value(m, type);
    }
    if (compares)
        operation = random_operation(m, INT_BINARY & ~DIVISIONS, int_type(m, 1));
    return build_operation(m, operation, sides);
}

static LLVMValueRef mask_bits(mutation *m, LLVMTypeRef vector, unsigned depth) {
    LLVMValueRef tests = build_test(m, vector, depth);
    if (rng_percent(m->rng, 35))
        return build_reduction(m, tests);
    LLVMValueRef bits = LLVMBuildBitCast(m->builder, tests, int_type(m, ir_lane_count(vector)), "");
    return rng_percent(m->rng, 50) ? operate_on(m, INT_COMPARES | INT_UNARY, bits) : bits;
}

LLVMValueRef build_from_lanes(mutation *m, LLVMTypeRef type, unsigned depth) {
    if (ir_is_vector(type) || ir_lane_bits(type) > 64 || !swarm_allows(m, "vector", 45))
        return NULL;
    LLVMValueRef live = pick_live(m, ir_is_vector);
    LLVMTypeRef vector = live && is_number(LLVMTypeOf(live)) && rng_percent(m->rng, 70)
                             ? LLVMTypeOf(live)
                             : random_vector_of(m, type);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 10)
        return reinterpretation(m, type, depth);
    if (roll < 25)
        return convert_number(m, mask_bits(m, vector, depth), type);
    LLVMValueRef value = rng_percent(m->rng, 50) ? build_expression(m, vector, depth / 2)
                                                 : variable_value(m, vector);
    if (roll < 48)
        value = LLVMBuildExtractElement(m->builder, value, lane_index(m, vector), "");
    else if (roll < 68)
        value = operation_on_lanes(m, value);
    else if (roll < 78 && ir_lane_count(vector) <= 16)
        value = halving_reduction(m, value);
    else
        value = build_reduction(m, value);
    return convert_number(m, value, type);
}

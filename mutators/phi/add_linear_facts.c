// Comparisons of linear terms: some hold and guard the rest, which ask what follows. Each term's
// value on the first call is worked out here, so that flags hold and comparisons are close calls.
#include "mutators/toolkit/control_flow/joins.h"
#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_TERMS = 16, EXACT_BITS = 192, BUFFER_SIZE = 64 };

struct term {
    LLVMValueRef value;
    LLVMValueRef first; // A constant.
};

struct system {
    LLVMTypeRef type;
    bool is_signed; // Mostly.
    bool is_small;  // Else coefficients come near to overflowing.
    unsigned count;
    struct term terms[MOST_TERMS];
};

static struct term constant_term(LLVMValueRef constant) {
    return (struct term){constant, constant};
}

static struct term pick_term(mutation *m, const struct system *system) {
    return system->terms[rng_below(m->rng, system->count)];
}

static LLVMValueRef draw_number(mutation *m, const struct system *system) {
    if (rng_percent(m->rng, system->is_small ? 90 : 45))
        return random_constant_within(m, system->type, system->is_signed ? -4 : 0, 9);
    return random_constant(m, system->type);
}

static struct term cast_term(mutation *m, struct term term, LLVMTypeRef type, bool is_signed) {
    return (struct term){LLVMBuildIntCast2(m->builder, term.value, type, is_signed, ""),
                         LLVMBuildIntCast2(m->builder, term.first, type, is_signed, "")};
}

static bool is_exact(mutation *m, LLVMOpcode opcode, const LLVMValueRef sides[3], bool is_signed) {
    LLVMValueRef wide[3];
    for (unsigned i = 0; i < 3; i++)
        wide[i] = LLVMBuildIntCast2(m->builder, sides[i], int_type(m, EXACT_BITS), is_signed, "");
    return LLVMBuildBinOp(m->builder, opcode, wide[0], wide[1], "") == wide[2];
}

static struct term combine(mutation *m, LLVMOpcode opcode, struct term left, struct term right) {
    struct term result = {LLVMBuildBinOp(m->builder, opcode, left.value, right.value, ""),
                          LLVMBuildBinOp(m->builder, opcode, left.first, right.first, "")};
    const LLVMValueRef sides[] = {left.first, right.first, result.first};
    unsigned flags = (is_exact(m, opcode, sides, true) ? FLAG_NSW : 0) |
                     (is_exact(m, opcode, sides, false) ? FLAG_NUW : 0);
    if (LLVMIsAInstruction(result.value))
        ir_set_flags(result.value, rng_percent(m->rng, 75) ? flags : flags & rng_next(m->rng));
    return result;
}

static struct term extreme(mutation *m, struct term left, struct term right) {
    static const struct {
        const char *name, *prefers_left;
    } kinds[] = {
        {"llvm.smin", "slt"}, {"llvm.smax", "sgt"}, {"llvm.umin", "ult"}, {"llvm.umax", "ugt"}};
    unsigned kind = rng_below(m->rng, G_N_ELEMENTS(kinds));
    bool is_left = !LLVMIsNull(build_binary(m, kinds[kind].prefers_left, left.first, right.first));
    return (struct term){build_binary(m, kinds[kind].name, left.value, right.value),
                         is_left ? left.first : right.first};
}

static struct term build_term(mutation *m, struct system *system) {
    static const LLVMOpcode others[] = {LLVMLShr, LLVMAShr, LLVMUDiv, LLVMURem, LLVMSRem, LLVMAnd};
    struct term term = pick_term(m, system);
    LLVMTypeRef type = system->type;
    int most_shift = system->is_small ? 3 : (int)ir_lane_bits(type) - 1;
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 35)
        return term;
    if (roll < 55)
        term = combine(m, roll < 47 ? LLVMAdd : LLVMSub, term, pick_term(m, system));
    else if (roll < 78)
        term =
            combine(m, roll < 65 ? LLVMAdd : LLVMMul, term, constant_term(draw_number(m, system)));
    else if (roll < 86)
        term = combine(m, LLVMShl, term,
                       constant_term(random_constant_within(m, type, 1, most_shift)));
    else if (roll < 91)
        term = extreme(m, term, pick_term(m, system));
    else if (roll < 95)
        term = cast_term(m, cast_term(m, term, int_type(m, ir_lane_bits(type) / 2), false), type,
                         roll % 2);
    else
        term = combine(m, RNG_PICK(m->rng, others), term,
                       constant_term(int_constant(type, roll - 93)));
    if (system->count < MOST_TERMS)
        system->terms[system->count++] = term;
    return term;
}

static bool is_index(struct term term) {
    int64_t index;
    return read_constant(term.first, &index) && index >= 0 && index <= BUFFER_SIZE / 4;
}

// A comparison. With `holds`, one that is true on the first call.
static LLVMValueRef build_comparison(mutation *m, struct system *system, bool holds) {
    struct term left = build_term(m, system), right = build_term(m, system);
    LLVMValueRef near = LLVMConstAdd(left.first, random_constant_within(m, system->type, -1, 1));
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 30 || left.value == right.value)
        right = constant_term(roll < 12 ? LLVMConstNull(system->type) : near);
    else if (roll < 55)
        right = combine(m, LLVMAdd, right, constant_term(LLVMConstSub(near, right.first)));
    if (rng_percent(m->rng, 15)) {
        LLVMTypeRef wide = int_type(m, 2 * ir_lane_bits(system->type));
        left = cast_term(m, left, wide, rng_percent(m->rng, 50));
        right = cast_term(m, right, wide, rng_percent(m->rng, 50));
    }
    LLVMIntPredicate predicate;
    do {
        bool is_signed = system->is_signed != rng_percent(m->rng, 25);
        predicate = rng_percent(m->rng, 15)
                        ? LLVMIntEQ + rng_below(m->rng, 2)
                        : (is_signed ? LLVMIntSGT : LLVMIntUGT) + rng_below(m->rng, 4);
    } while (holds &&
             LLVMIsNull(LLVMBuildICmp(m->builder, predicate, left.first, right.first, "")));
    if (predicate < LLVMIntSGT && is_index(left) && is_index(right) && rng_percent(m->rng, 20)) {
        LLVMTypeRef element = int_type(m, 8U << rng_below(m->rng, 3));
        LLVMValueRef start = pick_buffer(m, element, BUFFER_SIZE).start;
        left.value = element_address(m, element, start, left.value);
        right.value = element_address(m, element, start, right.value);
    }
    return LLVMBuildICmp(m->builder, predicate, left.value, right.value, "");
}

static struct term draw_variable(mutation *m, const struct system *system) {
    LLVMValueRef live = rng_percent(m->rng, 20) ? pick_live_of(m, system->type) : NULL;
    LLVMValueRef first = live ? first_value(m, live) : NULL;
    if (first)
        return (struct term){live, first};
    first = draw_number(m, system);
    return (struct term){opaque_constant(m, first), first};
}

static void establish(mutation *m, struct system *system, const struct join *join) {
    LLVMValueRef fact = build_comparison(m, system, true);
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 25)
        fact = join_conditions(m, true, roll % 2, fact, build_comparison(m, system, true));
    if (rng_percent(m->rng, 30)) {
        ir_build_call(m->builder, ir_intrinsic(m->module, "llvm.assume", NULL, 0), &fact, 1);
        return;
    }
    LLVMBasicBlockRef onward = new_block(m);
    join_edge(m, join, (LLVMValueRef[]){int_constant(LLVMTypeOf(join->phis[0]), -1)});
    LLVMBuildCondBr(m->builder, fact, onward, join->block);
    LLVMPositionBuilderAtEnd(m->builder, onward);
}

static LLVMValueRef ask(mutation *m, struct system *system) {
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 10) {
        struct term term = build_term(m, system);
        const struct operation *operation = random_operation(m, EXTREMA | SATURATING, system->type);
        return build_operation(m, operation,
                               (LLVMValueRef[]){term.value, pick_term(m, system).value});
    }
    LLVMValueRef question = build_comparison(m, system, false);
    if (roll >= 30)
        return question;
    return join_conditions(m, roll % 2, roll % 4 < 2, question, build_comparison(m, system, false));
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    static const unsigned widths[] = {8, 8, 16, 32, 32, 64, 64, 64};
    struct join join = join_open(m, site);
    LLVMTypeRef i32 = int_type(m, 32);
    join_add_phi(m, &join, i32);
    struct system system = {.type = int_type(m, RNG_PICK(m->rng, widths))};
    system.is_signed = rng_percent(m->rng, 50);
    system.is_small = rng_percent(m->rng, 45);
    for (unsigned count = rng_between(m->rng, 1, 3); system.count < count; system.count++)
        system.terms[system.count] = draw_variable(m, &system);
    for (unsigned facts = rng_between(m->rng, 1, 4); facts > 0; facts--)
        establish(m, &system, &join);
    LLVMValueRef answers = LLVMConstNull(i32);
    for (unsigned questions = rng_between(m->rng, 2, 5); questions > 0; questions--) {
        LLVMValueRef answer = convert_number(m, ask(m, &system), i32);
        answers =
            LLVMBuildAdd(m->builder, LLVMBuildAdd(m->builder, answers, answers, ""), answer, "");
    }
    join_edge(m, &join, &answers);
    LLVMBuildBr(m->builder, join.block);
    join_close(m, &join);
    return true;
}

const struct mutator add_linear_facts_mutator = {has_room, rewrite};

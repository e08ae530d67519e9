// A switch that could become a table, a bit test or arithmetic: dense, strided or sparse cases,
// several edges to one block, and fall-through.
#include "mutators/toolkit/control_flow/joins.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

enum { MOST_CASES = 10 };
enum spacing { DENSE, STRIDED, POWERS, SPARSE };

struct cases {
    LLVMValueRef selector;
    unsigned count;
    LLVMValueRef values[MOST_CASES];
    bool cover_all;
};

static void add_case(struct cases *cases, LLVMValueRef value) {
    for (unsigned i = 0; i < cases->count; i++) {
        if (cases->values[i] == value)
            return;
    }
    cases->values[cases->count++] = value;
}

// The selector is folded into the cases' range, so that most of them run.
static struct cases draw_cases(mutation *m) {
    static const enum spacing spacings[] = {DENSE, DENSE, DENSE, DENSE, STRIDED, POWERS, SPARSE};
    LLVMTypeRef type = nearby_integer_type(m);
    LLVMValueRef source = variable_value(m, type);
    enum spacing spacing = RNG_PICK(m->rng, spacings);
    unsigned span = 2U << rng_below(m->rng, 3),
             wanted = rng_between(m->rng, span / 2 + 1, span + 1);
    bool has_holes = rng_percent(m->rng, 30),
         is_folded = spacing != SPARSE && rng_percent(m->rng, 85);
    LLVMValueRef stride = int_constant(type, spacing == STRIDED ? rng_between(m->rng, 2, 8) : 1);
    LLVMValueRef base = rng_percent(m->rng, 50)   ? LLVMConstNull(type)
                        : rng_percent(m->rng, 50) ? constant_near(m, source)
                                                  : random_constant(m, type);
    if (!LLVMIsNull(base))
        base = LLVMBuildSub(m->builder, base, int_constant(type, rng_below(m->rng, span)), "");

    struct cases cases = {.cover_all = is_folded && wanted >= span && !has_holes};
    // The last round builds the selector by the formula of the cases.
    for (unsigned i = 0; i <= wanted; i++) {
        LLVMValueRef value = int_constant(type, i);
        if (i == wanted)
            value = is_folded ? build_binary(m, "and", source, int_constant(type, span - 1)) : NULL;
        if (value && spacing == SPARSE)
            value = rng_percent(m->rng, 60) ? constant_near(m, source) : random_constant(m, type);
        else if (value && spacing == POWERS)
            value = build_binary(m, "shl", stride, value);
        else if (value && spacing == STRIDED)
            value = LLVMBuildMul(m->builder, value, stride, "");
        if (value && spacing <= STRIDED && !LLVMIsNull(base))
            value = LLVMBuildAdd(m->builder, value, base, "");
        if (i == wanted)
            cases.selector = value ? value : source;
        else if (i == 0 || !has_holes || rng_percent(m->rng, 70))
            add_case(&cases, value);
    }
    return cases;
}

struct results {
    unsigned constant_percent;
    LLVMValueRef line, slope; // If given, the first phi's constants mostly lie on this line.
};

static void draw_results(mutation *m, const struct join *join, struct results *results,
                         LLVMValueRef *values) {
    for (unsigned i = 0; i < join->count; i++)
        values[i] = entry_value(m, LLVMTypeOf(join->phis[i]), results->constant_percent);
    if (results->line && rng_percent(m->rng, 95))
        values[0] = results->line = LLVMBuildAdd(m->builder, results->line, results->slope, "");
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    static const unsigned constant_percents[] = {20, 60, 100, 100};
    struct join join = join_open(m, site);
    LLVMTypeRef type = rng_percent(m->rng, 12) ? int_type(m, 1) : nearby_type(m);
    join_add_phi(m, &join, type);
    if (rng_percent(m->rng, 25))
        join_add_phi(m, &join, nearby_type(m));
    struct results results = {.constant_percent = RNG_PICK(m->rng, constant_percents)};
    if (is_integer(type) && rng_percent(m->rng, 25)) {
        results.line = random_constant(m, type);
        results.slope = random_constant(m, type);
    }
    struct cases cases = draw_cases(m);
    offer(m, cases.selector);
    LLVMValueRef direct[MOST_PHIS], values[MOST_PHIS];
    draw_results(m, &join, &results, direct);
    LLVMBasicBlockRef head = LLVMGetInsertBlock(m->builder), targets[MOST_CASES + 1];
    unsigned mark = m->live->len, sharing = results.line ? 0 : rng_below(m->rng, 60);

    // The last target is the default.
    for (unsigned i = 0; i <= cases.count; i++) {
        if (i == cases.count && cases.cover_all && rng_percent(m->rng, 60)) {
            LLVMPositionBuilderAtEnd(m->builder, targets[i] = new_block(m));
            LLVMBuildUnreachable(m->builder);
        } else if (rng_percent(m->rng, sharing)) {
            targets[i] =
                i > 0 && rng_percent(m->rng, 60) ? targets[rng_below(m->rng, i)] : join.block;
        } else {
            LLVMPositionBuilderAtEnd(m->builder, targets[i] = new_block(m));
            draw_results(m, &join, &results, values);
            LLVMBasicBlockRef earlier = i > 0 ? targets[i - 1] : join.block;
            join_edge(m, &join, values);
            if (earlier != join.block && rng_percent(m->rng, sharing / 4))
                LLVMBuildCondBr(m->builder, any_condition(m), earlier, join.block);
            else
                LLVMBuildBr(m->builder, join.block);
            withdraw_since(m, mark);
        }
    }
    LLVMPositionBuilderAtEnd(m->builder, head);
    LLVMValueRef jump =
        LLVMBuildSwitch(m->builder, cases.selector, targets[cases.count], cases.count);
    for (unsigned i = 0; i <= cases.count; i++) {
        if (i < cases.count)
            LLVMAddCase(jump, cases.values[i], targets[i]);
        if (targets[i] == join.block)
            join_edge(m, &join, direct);
    }
    join_close(m, &join);
    return true;
}

const struct mutator add_switch_mutator = {has_room, rewrite};

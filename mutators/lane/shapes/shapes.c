#include "mutators/lane/shapes/shapes.h"

#include "mutators/lane/shapes/statements.h"
#include "mutators/lane/shapes/terms.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/idioms.h"

#define INSTCOMBINE "instcombine<no-verify-fixpoint>|"
#define MOSTLY_INSTCOMBINE INSTCOMBINE INSTCOMBINE INSTCOMBINE INSTCOMBINE INSTCOMBINE INSTCOMBINE
#define VALUE_PASSES                                                                               \
    "instsimplify|aggressive-instcombine|reassociate|bdce|correlated-propagation,sccp|"            \
    "early-cse,gvn"
#define SIMPLIFYCFG "simplifycfg|simplifycfg<hoist-common-insts;sink-common-insts>|"

static LLVMTypeRef integer(mutation *m) {
    static const unsigned widths[] = {8, 8, 8, 8, 16, 32, 32, 32, 64};
    return rng_percent(m->rng, 92) ? int_type(m, RNG_PICK(m->rng, widths))
                                   : int_type(m, rng_between(m->rng, 2, 12));
}

// A short run can wrap it around.
static LLVMTypeRef counter(mutation *m) {
    return rng_percent(m->rng, 25) ? int_type(m, rng_between(m->rng, 2, 5)) : integer(m);
}

static LLVMTypeRef real(mutation *m) {
    return rng_percent(m->rng, 60) ? LLVMFloatTypeInContext(m->context)
                                   : LLVMDoubleTypeInContext(m->context);
}

static LLVMTypeRef scalar(mutation *m) {
    return (rng_percent(m->rng, 87) ? integer : real)(m);
}

static LLVMTypeRef vector(mutation *m) {
    return LLVMVectorType(scalar(m), rng_percent(m->rng, 50) ? 2 : 4);
}

static LLVMTypeRef number(mutation *m) {
    return (rng_percent(m->rng, 90) ? scalar : vector)(m);
}

static LLVMTypeRef integral(mutation *m) {
    return rng_percent(m->rng, 85) ? integer(m)
                                   : LLVMVectorType(integer(m), 2 << rng_below(m->rng, 2));
}

static LLVMTypeRef result_type(struct draft *draft, unsigned truth_percent) {
    mutation *m = draft->m;
    return rng_percent(m->rng, truth_percent) ? shaped_like(draft->type, int_type(m, 1))
                                              : draft->type;
}

static LLVMValueRef term(struct draft *draft) {
    return build_term(draft, result_type(draft, 35), rng_between(draft->m->rng, 2, 4));
}

static LLVMValueRef question(struct draft *draft) {
    mutation *m = draft->m;
    const bool is_vector = ir_is_vector(draft->type);
    if (!is_vector && rng_percent(m->rng, 12))
        draft_statements(draft, rng_percent(m->rng, 50) ? BRANCHES : LEARNS, 1);
    LLVMTypeRef type =
        is_vector && rng_percent(m->rng, 50) ? ir_scalar_type(draft->type) : draft->type;
    draft->size = 0;
    return build_question(draft, build_term(draft, type, rng_between(m->rng, 1, 3)));
}

// Of one kind of operation, which may be regrouped.
static LLVMValueRef chain(struct draft *draft) {
    draft->groups = rng_percent(draft->m->rng, 75) ? ARITHMETIC : BITWISE;
    draft->same_percent = 75;
    return build_term(draft, draft->type, 3);
}

static LLVMValueRef with_promises_throughout(struct draft *draft, LLVMValueRef result) {
    FOR_EACH_INSTRUCTION(instruction, LLVMGetInsertBlock(draft->m->builder)) {
        with_promises(draft, instruction);
    }
    return result;
}

static LLVMValueRef idiom(struct draft *draft) {
    mutation *m = draft->m;
    LLVMValueRef value = with_promises_throughout(
        draft, (rng_percent(m->rng, 30) ? build_test_idiom : build_idiom)(m, draft->type, 0));
    if (LLVMIsConstant(value) || rng_percent(m->rng, 70))
        return value;
    withdraw_since(m, 0);
    offer(m, value);
    return build_term(draft, result_type(draft, 40), 1);
}

static LLVMValueRef expression(struct draft *draft) {
    return with_promises_throughout(draft, build_expression(draft->m, draft->type, 1));
}

// The result draws on what the statements have left.
static LLVMValueRef after(struct draft *draft, unsigned kinds, unsigned least, unsigned most,
                          unsigned truth_percent) {
    draft_statements(draft, kinds, rng_between(draft->m->rng, least, most));
    draft->size = 0;
    LLVMValueRef result =
        build_term(draft, result_type(draft, truth_percent), rng_between(draft->m->rng, 1, 2));
    if (!draft->keeps_unused)
        use_and_withdraw(draft, 0, result);
    return result;
}

static LLVMValueRef facts(struct draft *draft) {
    if (rng_percent(draft->m->rng, 65))
        draft->groups = ARITHMETIC | (rng_percent(draft->m->rng, 40) ? SHIFTS | EXTREMA : 0);
    draft->address_percent = rng_percent(draft->m->rng, 18) ? 70 : draft->address_percent;
    draft->keeps_unused = rng_percent(draft->m->rng, 15);
    return after(draft, LEARNS | (draft->keeps_unused ? COMPUTES : 0), 1, 3, 70);
}

static LLVMValueRef accesses(struct draft *draft) {
    mutation *m = draft->m;
    if (rng_percent(m->rng, 30))
        offer(m, LLVMBuildAlloca(m->builder, LLVMArrayType2(int_type(m, 64), 4), ""));
    draft_statements(draft, ACCESSES, rng_between(m->rng, 1, 4));
    return after(draft, rng_percent(m->rng, 35) ? LEARNS : ACCESSES, 1, 1, 5);
}

static LLVMValueRef branches(struct draft *draft) {
    const unsigned others = rng_percent(draft->m->rng, 55) ? ACCESSES : COMPUTES;
    draft_statements(draft, others, rng_below(draft->m->rng, 2));
    draft_statements(draft, BRANCHES | (others & ACCESSES ? WITH_ACCESSES : 0), 1);
    return after(draft, ACCESSES | BRANCHES, 0, 1, 15);
}

// For the passes that infer attributes.
static LLVMValueRef interface(struct draft *draft) {
    mutation *m = draft->m;
    draft_statements(draft, ACCESSES | LEARNS | BRANCHES | LOOPS, rng_below(m->rng, 3));
    return rng_percent(m->rng, 50) ? build_address(draft) : after(draft, ACCESSES, 0, 1, 10);
}

static LLVMValueRef loop(struct draft *draft) {
    if (rng_percent(draft->m->rng, 60))
        draft->groups = ARITHMETIC;
    draft->reuse_percent = 50;
    draft_statements(draft, LEARNS, rng_percent(draft->m->rng, 30));
    return after(draft, LOOPS, 1, 1, 20);
}

static LLVMValueRef guards(struct draft *draft) {
    draft->has_guards = true;
    if (rng_percent(draft->m->rng, 65))
        draft->groups = ARITHMETIC;
    draft_statements(draft, LEARNS, 1);
    draft_statements(draft, LEARNS | ACCESSES | (rng_percent(draft->m->rng, 30) ? BRANCHES : 0),
                     rng_below(draft->m->rng, 3));
    return after(draft, LEARNS, 1, 1, 40);
}

static LLVMValueRef guarded_loop(struct draft *draft) {
    draft->has_guards = true;
    return loop(draft);
}

static const struct shape {
    const char *name;
    unsigned weight;
    enum family family;
    LLVMTypeRef (*type)(mutation *m);
    LLVMValueRef (*body)(struct draft *draft); // Gives the result.
    const char *passes;                        // Separated by |.
} shapes[] = {
    {"term", 24, FAMILY_ARITH, scalar, term, MOSTLY_INSTCOMBINE MOSTLY_INSTCOMBINE VALUE_PASSES},
    {"question", 16, FAMILY_ARITH, integral, question,
     MOSTLY_INSTCOMBINE "instsimplify|" MOSTLY_INSTCOMBINE VALUE_PASSES},
    {"chain", 3, FAMILY_ARITH, integer, chain,
     "reassociate|reassociate|nary-reassociate,slsr|" INSTCOMBINE "bdce"},
    {"idiom", 18, FAMILY_ARITH, number, idiom, MOSTLY_INSTCOMBINE MOSTLY_INSTCOMBINE VALUE_PASSES},
    {"vector-term", 6, FAMILY_ARITH, vector, term, INSTCOMBINE "vector-combine"},
    {"expression", 5, FAMILY_ARITH, random_number_type, expression,
     MOSTLY_INSTCOMBINE "vector-combine|vector-combine|aggressive-instcombine"},
    {"parallel-terms", 5, FAMILY_ARITH, scalar, build_parallel_terms, "slp-vectorizer"},
    {"accesses", 9, FAMILY_ARITH, scalar, accesses,
     INSTCOMBINE INSTCOMBINE "early-cse|early-cse<memssa>|gvn|dse|dse|memcpyopt|sroa|newgvn|"
                             "sink|aggressive-instcombine"},
    {"vector-accesses", 2, FAMILY_ARITH, vector, accesses,
     INSTCOMBINE "vector-combine|vector-combine|sroa|gvn"},
    {"interface", 1, FAMILY_PHI, integer, interface,
     "function-attrs|function-attrs|attributor-light-cgscc"},
    {"facts", 10, FAMILY_PHI, integer, facts,
     INSTCOMBINE "constraint-elimination|constraint-elimination|constraint-elimination|"
                 "correlated-propagation|sccp|jump-threading,simplifycfg|gvn"},
    {"branches", 14, FAMILY_PHI, scalar, branches,
     SIMPLIFYCFG SIMPLIFYCFG SIMPLIFYCFG INSTCOMBINE INSTCOMBINE INSTCOMBINE
     "gvn|gvn|gvn-hoist|gvn-sink|sink|jump-threading|mldst-motion,dse|speculative-execution|"
     "newgvn|sroa|correlated-propagation"},
    {"loop", 10, FAMILY_PHI, counter, loop,
     INSTCOMBINE "loop(indvars)|loop(indvars)|loop(indvars)|loop-mssa(licm)|irce|gvn|"
                 "constraint-elimination|loop(loop-reduce)|loop(canon-freeze,loop-deletion)|"
                 "loop-mssa(loop-rotate,simple-loop-unswitch<nontrivial>)|loop(loop-idiom)|"
                 "correlated-propagation"},
    {"guards", 2, FAMILY_STATEPOINT, integer, guards,
     "guard-widening|guard-widening|guard-widening|make-guards-explicit,guard-widening|" INSTCOMBINE
         SIMPLIFYCFG "jump-threading|correlated-propagation|early-cse|gvn|dse|"
     "lower-guard-intrinsic,lower-widenable-condition"},
    {"guarded-loop", 2, FAMILY_STATEPOINT, integer, guarded_loop,
     "loop-mssa(loop-predication)|loop-mssa(loop-predication)|loop-mssa(loop-predication)|"
     "loop-mssa(licm,guard-widening)|loop(indvars)|loop(indvars)|irce|"
     "loop-mssa(simple-loop-unswitch<nontrivial>)|loop-unroll<O3>"},
};

unsigned shape_count(void) {
    return G_N_ELEMENTS(shapes);
}

const char *shape_name(unsigned shape) {
    return shapes[shape].name;
}

unsigned shape_weight(unsigned shape) {
    return shapes[shape].weight;
}

enum family shape_family(unsigned shape) {
    return shapes[shape].family;
}

char *shape_passes(unsigned shape, struct rng *rng) {
    g_auto(GStrv) choices = g_strsplit(shapes[shape].passes, "|", 0);
    const char *passes = choices[rng_below(rng, g_strv_length(choices))];
    return g_strdup_printf("%s(%s)", shapes[shape].body == interface ? "cgscc" : "function",
                           passes);
}

LLVMValueRef shape_function(lane_mutator *mutator, unsigned shape, const char *name) {
    lane_edit *edit = lane_fresh_edit(mutator);
    struct draft draft;
    draft_start(&draft, edit, name, shapes[shape].type(&edit->m));
    return draft_finish(&draft, shapes[shape].body(&draft));
}

// Makes cases for the verifier oracle: one rule broken on purpose, or the unbroken twin.
#include "ir/dominators.h"
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/verifier/rules.h"

static const struct verifier_rule *const RULE_LISTS[] = {INTRINSIC_RULES, STATEPOINT_RULES,
                                                         PAD_RULES, SSA_RULES, CALL_RULES};

const struct verifier_rule *verifier_rule(unsigned index) {
    for (unsigned i = 0; i < G_N_ELEMENTS(RULE_LISTS); i++) {
        for (const struct verifier_rule *rule = RULE_LISTS[i]; rule->name; rule++) {
            if (index-- == 0)
                return rule;
        }
    }
    return NULL;
}

unsigned verifier_rule_count(void) {
    unsigned count = 0;
    while (verifier_rule(count))
        count++;
    return count;
}

static LLVMValueRef pick_subject(mutation *m, const struct verifier_rule *rule) {
    LLVMValueRef picked = NULL;
    unsigned seen = 0;
    FOR_EACH_FUNCTION(function, m->module) {
        if (!is_own_function(function))
            continue;
        g_autoptr(dominators) tree = dominators_new(function);
        FOR_EACH_BLOCK(block, function) {
            if (!block_is_reachable(tree, block))
                continue;
            FOR_EACH_INSTRUCTION(instruction, block) {
                if (rule->suits(instruction) && rng_below(m->rng, ++seen) == 0)
                    picked = instruction;
            }
        }
    }
    return picked;
}

static bool plant_subject(mutation *m, LLVMValueRef site, const struct verifier_rule *rule) {
    LLVMTypeRef parameter = int_type(m, 64);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(m->context), &parameter, 1, false);
    LLVMValueRef host = site_target(add_call_of(m, site, type, LLVMCCallConv));
    LLVMValueRef ret = LLVMGetBasicBlockTerminator(LLVMGetLastBasicBlock(host));
    place_before(m, ret);
    return rule->plant(m, ret) && fix_up_calls(m);
}

bool make_verifier_case(mutation *m, LLVMValueRef site, const struct verifier_rule *rule,
                        bool broken) {
    LLVMValueRef subject = pick_subject(m, rule);
    if (!subject && !(plant_subject(m, site, rule) && (subject = pick_subject(m, rule))))
        return false;
    // The reducer leaves a function of this name as it is.
    LLVMSetValueName2(ir_function_of(subject), "rule", strlen("rule"));
    if (broken) {
        LLVMPositionBuilderBefore(m->builder, subject);
        rule->violate(m, subject);
    }
    m->header->expectation = broken ? EXPECT_REJECT : EXPECT_ACCEPT;
    g_strlcpy(m->header->rule, rule->name, sizeof m->header->rule);
    // The parent's pipeline need not suit what was planted.
    m->header->config = config_default();
    return true;
}

static bool is_listed(const struct verifier_rule *rule, const struct verifier_rule *list) {
    while (list->name && list != rule)
        list++;
    return list == rule;
}

static bool suits_families(const struct verifier_rule *rule, unsigned families) {
    return (families & FAMILY_BIT(FAMILY_STATEPOINT) || !is_listed(rule, STATEPOINT_RULES)) &&
           (families & FAMILY_BIT(FAMILY_EH) || !is_listed(rule, PAD_RULES));
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    const struct verifier_rule *rule = verifier_rule(rng_below(m->rng, verifier_rule_count()));
    return suits_families(rule, m->asked_families) &&
           make_verifier_case(m, site, rule, rng_percent(m->rng, 80));
}

const struct mutator break_rule_mutator = {.rewrite = rewrite};

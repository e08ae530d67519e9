// Rules of LangRef that the verifier must enforce, and a way to break each one alone. A broken
// module must still print, parse and get past auto-upgrade, so every edit here stays well typed.
#pragma once

#include "mutators/toolkit/toolkit.h"

struct verifier_rule {
    const char *name;

    // Adds valid code at which the rule can be broken, before `position`. That is in a function
    // that was made for the purpose.
    bool (*plant)(mutation *m, LLVMValueRef position);

    // Whether the rule can be broken at this reachable instruction.
    bool (*suits)(LLVMValueRef instruction);

    void (*violate)(mutation *m, LLVMValueRef subject);
};

// Each list ends in a rule without a name.
extern const struct verifier_rule INTRINSIC_RULES[], STATEPOINT_RULES[], PAD_RULES[], SSA_RULES[],
    CALL_RULES[];

// Plants an invoke whose two edges meet in a phi.
bool plant_invoke(mutation *m, LLVMValueRef position);

unsigned verifier_rule_count(void);
const struct verifier_rule *verifier_rule(unsigned index);

// Turns the module into a test of the rule, and says so in its header. Given the same random state,
// the broken case and its valid twin differ only in the violation.
bool make_verifier_case(mutation *m, LLVMValueRef site, const struct verifier_rule *rule,
                        bool broken);

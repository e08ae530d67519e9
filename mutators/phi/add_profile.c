// A made-up profile. Passes then treat functions and blocks as hot or cold: they duplicate the one,
// and shrink, sink or split off the other. A profile need not be true.
#include "mutators/toolkit/toolkit.h"

#include <string.h>

enum { HOT_COUNT = 10000, COLD_COUNT = 10, SUMMARY_FIELDS = 8 };

static LLVMMetadataRef node(const mutation *m, LLVMMetadataRef *items, size_t count) {
    return LLVMMDNodeInContext2(m->context, items, count);
}

static LLVMMetadataRef word(const mutation *m, const char *text) {
    return LLVMMDStringInContext2(m->context, text, strlen(text));
}

static LLVMMetadataRef number(const mutation *m, unsigned bits, int64_t value) {
    return LLVMValueAsMetadata(int_constant(int_type(m, bits), value));
}

static LLVMMetadataRef field(const mutation *m, const char *name, LLVMMetadataRef value) {
    return node(m, (LLVMMetadataRef[]){word(m, name), value}, 2);
}

// The least count among those that make up this many millionths of the total.
static LLVMMetadataRef cutoff(const mutation *m, unsigned millionths, unsigned count) {
    LLVMMetadataRef items[] = {number(m, 32, millionths), number(m, 64, count), number(m, 32, 1)};
    return node(m, items, G_N_ELEMENTS(items));
}

// LLVM reads the fields in this order.
static void add_summary(mutation *m) {
    LLVMMetadataRef cutoffs[] = {cutoff(m, 990000, HOT_COUNT), cutoff(m, 999999, COLD_COUNT)};
    LLVMMetadataRef fields[SUMMARY_FIELDS] = {
        field(m, "ProfileFormat", word(m, "InstrProf")),
        field(m, "TotalCount", number(m, 64, INT64_C(100) * HOT_COUNT)),
        field(m, "MaxCount", number(m, 64, HOT_COUNT)),
        field(m, "MaxInternalCount", number(m, 64, HOT_COUNT)),
        field(m, "MaxFunctionCount", number(m, 64, HOT_COUNT)),
        field(m, "NumCounts", number(m, 64, 100)),
        field(m, "NumFunctions", number(m, 64, 10)),
        field(m, "DetailedSummary", node(m, cutoffs, G_N_ELEMENTS(cutoffs))),
    };
    LLVMAddModuleFlag(m->module, LLVMModuleFlagBehaviorError, "ProfileSummary",
                      strlen("ProfileSummary"), node(m, fields, SUMMARY_FIELDS));
}

static unsigned profile_kind(const mutation *m) {
    return LLVMGetMDKindIDInContext(m->context, "prof", strlen("prof"));
}

static void weigh(mutation *m, LLVMValueRef instruction, unsigned ways) {
    static const unsigned weights[] = {0, 1, 1, 30, 2000, 2000};
    g_autofree LLVMMetadataRef *items = g_new(LLVMMetadataRef, 1 + ways);
    items[0] = word(m, "branch_weights");
    for (unsigned i = 1; i <= ways; i++)
        items[i] = number(m, 32, RNG_PICK(m->rng, weights));
    LLVMSetMetadata(instruction, profile_kind(m),
                    LLVMMetadataAsValue(m->context, node(m, items, 1 + ways)));
}

static bool weigh_choices(mutation *m, LLVMValueRef function) {
    bool changed = false;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(it, block) {
            LLVMOpcode opcode = ir_opcode(it);
            unsigned ways = opcode == LLVMSelect                       ? 2
                            : opcode == LLVMBr || opcode == LLVMSwitch ? LLVMGetNumSuccessors(it)
                                                                       : 0;
            if (ways > 1 && rng_percent(m->rng, 60)) {
                weigh(m, it, ways);
                changed = true;
            }
        }
    }
    return changed;
}

static void count_entries(mutation *m, LLVMValueRef function) {
    static const unsigned counts[] = {0, COLD_COUNT, 500, HOT_COUNT, HOT_COUNT, 50 * HOT_COUNT};
    LLVMMetadataRef count = number(m, 64, RNG_PICK(m->rng, counts));
    LLVMGlobalSetMetadata(function, profile_kind(m), field(m, "function_entry_count", count));
}

// Weights alone are what __builtin_expect leaves.
static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    bool has_counts = rng_percent(m->rng, 45), changed = has_counts;
    if (has_counts && !LLVMGetModuleFlag(m->module, "ProfileSummary", strlen("ProfileSummary")))
        add_summary(m);
    FOR_EACH_FUNCTION(function, m->module) {
        if (LLVMIsDeclaration(function) || ir_attribute(function, FUNCTION_INDEX, "optnone"))
            continue;
        if (has_counts)
            count_entries(m, function);
        changed |= weigh_choices(m, function);
    }
    return changed;
}

const struct mutator add_profile_mutator = {NULL, rewrite};

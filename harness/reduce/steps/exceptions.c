// Simplifies invokes and landing pads. Their clauses are left to words.c.
#include "harness/reduce/steps/step.h"
#include "ir/calls.h"
#include "ir/instructions.h"

static void collect_invokes(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef invoke = all->pdata[i];
        if (LLVMIsAInvokeInst(invoke))
            ADD_SITE(work, .value = invoke);
    }
}

static void make_call(G_GNUC_UNUSED edit *work, const struct site *site) {
    g_autoptr(call_plan) plan = call_plan_read(site->value);
    plan->normal = plan->unwind = NULL;
    call_replace(site->value, plan);
}

// The call and its jump are one instruction more until the blocks are merged.
const struct step step_invokes = {"turning invokes into calls", MAY_GROW, collect_invokes,
                                  .apply = make_call};

static void collect_token_pads(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef pad = all->pdata[i];
        if (LLVMIsALandingPadInst(pad) && has_kind(pad, LLVMTokenTypeKind) && !has_uses(pad))
            ADD_SITE(work, .value = pad);
    }
}

static void make_ordinary_pad(edit *work, const struct site *site) {
    LLVMTypeRef fields[] = {LLVMPointerTypeInContext(work->context, 0),
                            LLVMInt32TypeInContext(work->context)};
    LLVMPositionBuilderBefore(work->builder, site->value);
    LLVMValueRef pad = LLVMBuildLandingPad(
        work->builder, LLVMStructTypeInContext(work->context, fields, 2, false), NULL, 0, "");
    LLVMSetCleanup(pad, LLVMIsCleanup(site->value));
    for (unsigned i = 0; i < LLVMGetNumClauses(site->value); i++)
        LLVMAddClause(pad, LLVMGetClause(site->value, i));
    ir_erase(site->value);
}

const struct step step_token_pads = {"making token pads ordinary", 0, collect_token_pads,
                                     .apply = make_ordinary_pad};

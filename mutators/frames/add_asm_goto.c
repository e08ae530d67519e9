// Makes a conditional branch a callbr, so that it inherits the loops, phis and critical edges that
// are there. Its outputs are used on each edge. Elsewhere it adds such a branch first.
#include "ir/statepoints.h"
#include "mutators/toolkit/assembly/statements.h"
#include "mutators/toolkit/calls/payload.h"
#include "mutators/toolkit/control_flow/joins.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "oracles/assembly/instructions.h"

static bool is_conditional(LLVMValueRef site) {
    return ir_opcode(site) == LLVMBr && ir_branch_condition(site);
}

static bool applies(mutation *m, LLVMValueRef site) {
    return can_insert_before(site) && swarm_allows(m, "callbr", 30) &&
           (!LLVMGetGC(ir_function_of(site)) || module_has_statepoints(m->module)) &&
           (is_conditional(site) || rng_percent(m->rng, 8));
}

static LLVMValueRef add_branch(mutation *m, LLVMValueRef site) {
    LLVMValueRef condition = any_condition(m);
    LLVMBasicBlockRef rest = open_gap(m, site), side = new_block(m);
    LLVMValueRef branch = LLVMBuildCondBr(m->builder, condition, side, rest);
    LLVMPositionBuilderAtEnd(m->builder, side);
    LLVMBuildBr(m->builder, rest);
    place_before(m, branch);
    return branch;
}

// Through a phi where other edges lead there too, unless the edge is split.
static void observe_on_edge(const asm_draft *statement, LLVMValueRef callbr, unsigned successor) {
    mutation *m = statement->m;
    LLVMBasicBlockRef target = LLVMGetSuccessor(callbr, successor);
    g_autoptr(GPtrArray) predecessors = ir_predecessors(target);
    bool has_memory = false;
    for (unsigned i = 0; i < statement->count; i++)
        has_memory |= statement->operands[i].address && statement->operands[i].use == USE_UPDATE;
    LLVMValueRef result = callbr;
    if (predecessors->len > 1 &&
        (has_memory || is_void(LLVMTypeOf(callbr)) || rng_percent(m->rng, 30))) {
        target = ir_split_edge(callbr, successor);
    } else if (predecessors->len > 1) {
        result = new_phi(m, target, LLVMTypeOf(callbr));
        LLVMValueRef other = random_constant(m, LLVMTypeOf(callbr));
        for (unsigned i = 0; i < predecessors->len; i++) {
            LLVMBasicBlockRef from = predecessors->pdata[i];
            add_incoming(result, from == LLVMGetInstructionParent(callbr) ? callbr : other, from);
        }
    }
    place_before(m, ir_insertion_point(target));
    asm_observe(statement, result);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMValueRef branch = is_conditional(site) ? site : add_branch(m, site);
    g_auto(asm_draft) statement = asm_new(m, random_register_type(m));
    statement.is_goto = true;
    LLVMValueRef condition =
        LLVMBuildZExt(m->builder, ir_branch_condition(branch), statement.type, "");
    const unsigned tested = asm_register(&statement, USE_INPUT, condition);
    if (rng_percent(m->rng, 60))
        asm_computation(&statement);
    else if (rng_percent(m->rng, 70))
        asm_register(&statement, USE_UPDATE, any_value(m, statement.type));

    const bool jumps_if_true = rng_percent(m->rng, 50);
    g_autoptr(GPtrArray) successors = g_ptr_array_new();
    g_ptr_array_add(successors, LLVMGetSuccessor(branch, jumps_if_true));
    // A further label leads where one of the two does, so that phis get the same block twice.
    LLVMBasicBlockRef taken = LLVMGetSuccessor(branch, !jumps_if_true);
    asm_comparison(&statement, tested, tested);
    if (rng_percent(m->rng, 25)) {
        LLVMBasicBlockRef twice = LLVMGetSuccessor(branch, rng_below(m->rng, 2));
        asm_jump(&statement, asm_condition_named("s"));
        g_ptr_array_add(successors, twice);
        ir_extend_phis(twice, LLVMGetInstructionParent(branch), LLVMGetInstructionParent(branch));
    }
    asm_jump(&statement, asm_condition_named(jumps_if_true ? "nz" : "z"));
    g_ptr_array_add(successors, taken);
    if (rng_percent(m->rng, 15))
        asm_flag_output(&statement, rng_below(m->rng, CONDITION_COUNT));
    if (rng_percent(m->rng, 40))
        asm_clobbers(&statement, rng_below(m->rng, 12), 0);

    g_autoptr(call_plan) plan = asm_call(&statement);
    LLVMValueRef callbr = call_plan_build_callbr(plan, m->builder, successors);
    ir_erase(branch);
    if (rng_percent(m->rng, 70))
        observe_on_edge(&statement, callbr, 0);
    if (rng_percent(m->rng, 85))
        observe_on_edge(&statement, callbr, successors->len - 1);
    return fix_up_calls(m);
}

const struct mutator add_asm_goto_mutator = {applies, rewrite};

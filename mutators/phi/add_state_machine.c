// A loop around a switch on a state that the round before chose: what jump threading and constant
// propagation follow along the back edge.
#include "mutators/toolkit/control_flow/loops.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/expressions/operations.h"
#include "mutators/toolkit/toolkit.h"

static LLVMValueRef draw_state(mutation *m, LLVMTypeRef type, unsigned states) {
    LLVMValueRef state = int_constant(type, rng_below(m->rng, states + 1));
    if (rng_percent(m->rng, 55))
        return state;
    LLVMValueRef other = int_constant(type, rng_below(m->rng, states + 1));
    return LLVMBuildSelect(m->builder, any_condition(m), state, other, "");
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    struct join join = join_open(m, site);
    LLVMTypeRef type = int_type(m, 8U << rng_below(m->rng, 4)), carried = nearby_type(m);
    unsigned states = rng_between(m->rng, 2, 4);
    struct loop loop = {.join = &join, .predicate = LLVMIntULT, .limit = small_number(m, type, 15)};
    loop.tests_first = rng_percent(m->rng, 40);
    struct carried *counter = loop_carry(m, &loop, LLVMConstNull(type), false);
    LLVMValueRef first = draw_state(m, type, states);
    struct carried *state = loop_carry(m, &loop, first, rng_percent(m->rng, 40));
    struct carried *value = loop_carry(m, &loop, any_value(m, carried), true);
    loop_enter(m, &loop);

    LLVMBasicBlockRef latch = new_block(m);
    state->next = new_phi(m, latch, type);
    value->next = new_phi(m, latch, carried);
    add_incoming(state->next, int_constant(type, rng_below(m->rng, states)),
                 LLVMGetInsertBlock(m->builder));
    add_incoming(value->next, value->phi, LLVMGetInsertBlock(m->builder));
    LLVMValueRef jump = LLVMBuildSwitch(m->builder, state->phi, latch, states);
    for (unsigned mark = m->live->len, i = 0; i < states; i++) {
        LLVMBasicBlockRef arm = new_block(m);
        LLVMAddCase(jump, int_constant(type, i), arm);
        LLVMPositionBuilderAtEnd(m->builder, arm);
        add_incoming(value->next, operate_on(m, COMPUTATIONS, value->phi), arm);
        add_incoming(state->next,
                     rng_percent(m->rng, 10) ? state->phi : draw_state(m, type, states), arm);
        LLVMBuildBr(m->builder, latch);
        withdraw_since(m, mark);
    }
    LLVMPositionBuilderAtEnd(m->builder, latch);
    counter->next = LLVMBuildAdd(m->builder, counter->phi, int_constant(type, 1), "");
    loop_close(m, &loop);
    join_close(m, &join);
    return true;
}

const struct mutator add_state_machine_mutator = {has_room, rewrite};

// Branches and loops around statements, with pointers among their phis.
#include "mutators/toolkit/control_flow/loops.h"
#include "mutators/toolkit/memory/addresses.h"
#include "mutators/toolkit/memory/statements.h"

// One way from a branch to its join. Splitting keeps `block` the last of its blocks.
struct arm {
    LLVMBasicBlockRef block;
    struct memory_model model;
    unsigned mark;
};

struct fork {
    LLVMValueRef position;
    struct arm arms[2];
};

static void open_fork(struct memory_model *s, struct fork *fork, LLVMValueRef condition) {
    mutation *m = s->m;
    fork->position = current_position(m);
    LLVMBasicBlockRef join = open_gap(m, fork->position), head = LLVMGetInsertBlock(m->builder);
    for (unsigned i = 0; i < 2; i++) {
        fork->arms[i] = (struct arm){new_block(m), *s, m->live->len};
        LLVMPositionBuilderAtEnd(m->builder, fork->arms[i].block);
        LLVMBuildBr(m->builder, join);
    }
    LLVMPositionBuilderAtEnd(m->builder, head);
    LLVMBuildCondBr(m->builder, condition, fork->arms[0].block, fork->arms[1].block);
}

static struct memory_model *enter_arm(struct fork *fork, unsigned which) {
    struct arm *arm = &fork->arms[which];
    withdraw_since(arm->model.m, arm->mark);
    LLVMPositionBuilderBefore(arm->model.m->builder, LLVMGetBasicBlockTerminator(arm->block));
    arm->model.budget = fork->arms[0].model.budget;
    return &arm->model;
}

static LLVMValueRef merge(mutation *m, const struct fork *fork, LLVMValueRef first,
                          LLVMValueRef second) {
    if (first == second)
        return first;
    LLVMValueRef phi = new_phi(m, LLVMGetInstructionParent(fork->position), LLVMTypeOf(first));
    add_incoming(phi, first, fork->arms[0].block);
    add_incoming(phi, second, fork->arms[1].block);
    return phi;
}

// An empty second arm mostly gives way to a critical edge.
static void bypass_if_empty(mutation *m, const struct fork *fork) {
    LLVMBasicBlockRef block = fork->arms[1].block, join = LLVMGetInstructionParent(fork->position);
    g_autoptr(GPtrArray) predecessors = ir_predecessors(block);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(predecessors->pdata[0]);
    if (LLVMGetFirstInstruction(block) != LLVMGetBasicBlockTerminator(block) ||
        predecessors->len > 1 || LLVMGetNumSuccessors(branch) != 2 || rng_percent(m->rng, 20))
        return;
    // Replacing a block that ends in a branch renames it in the phis of its successor.
    LLVMSetSuccessor(branch, LLVMGetSuccessor(branch, 1) == block, join);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(block),
                           LLVMBasicBlockAsValue(predecessors->pdata[0]));
    LLVMDeleteBasicBlock(block);
}

static void close_fork(struct memory_model *s, const struct fork *fork) {
    mutation *m = s->m;
    const struct memory_model *first = &fork->arms[0].model, *second = &fork->arms[1].model;
    withdraw_since(m, fork->arms[0].mark);
    if (first->sum || second->sum)
        s->sum = merge(m, fork, model_sum(first), model_sum(second));
    s->budget = MIN(first->budget, second->budget);
    for (unsigned i = 0; i < s->count; i++) {
        struct view *view = &s->views[i];
        for (unsigned byte = 0; byte < view->size; byte++)
            view->written[byte] = first->views[i].written[byte] && second->views[i].written[byte];
        view->last_offset = first->views[i].last_offset;
        view->last_size = first->views[i].last_size;
    }
    bypass_if_empty(m, fork);
    LLVMPositionBuilderBefore(m->builder, fork->position);
}

bool branch_statement(struct memory_model *s) {
    mutation *m = s->m;
    struct fork fork;
    LLVMValueRef condition = rng_percent(m->rng, 20) ? compare_pointers(s) : NULL;
    open_fork(s, &fork, condition ? condition : any_condition(m));
    unsigned size = rng_percent(m->rng, 45) ? pick_size(s) : 0, found = 0;
    bool repeats_draws = rng_percent(m->rng, 25);
    struct rng first_draws = *m->rng;
    struct view ends[2];
    for (unsigned i = 0; i < 2; i++) {
        struct memory_model *arm = enter_arm(&fork, i);
        if (repeats_draws) { // The same draws make like statements, to hoist or to sink.
            *m->rng = first_draws;
            arm->budget = 0;
            build_statements(arm, 1);
            m->rng->state += i;
        }
        if (rng_percent(m->rng, i == 0 ? 90 : 35))
            build_statements(arm, rng_between(m->rng, 1, 2));
        struct span span;
        if (size > 0 && pick_span(arm, size, READABLE, &span))
            ends[found++] = view_of(&span);
    }
    struct view view = found == 2 ? either_view(&ends[0], &ends[1]) : (struct view){0};
    if (found == 2)
        view.start = merge(m, &fork, ends[0].start, ends[1].start);
    close_fork(s, &fork);
    if (found == 2)
        add_view(s, &view);
    return true;
}

// Statements that would be undefined but for a test: of an index, of a pointer, or one that always
// fails. Nothing that they do or promise may be taken to hold outside.
bool guard_statement(struct memory_model *s) {
    mutation *m = s->m;
    LLVMTypeRef type = int_type(m, 8U << rng_below(m->rng, 4));
    LLVMValueRef condition, index = NULL;
    struct view view = {0};
    struct span span;
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 25) {
        index = small_number(m, type, 2 * LAST_INDEX + 1);
        index = LLVMBuildSub(m->builder, index, random_constant_within(m, type, 0, 3), "");
        condition =
            LLVMBuildICmp(m->builder, LLVMIntULE, index, int_constant(type, LAST_INDEX), "");
    } else if (roll < 55 && pick_span(s, pick_size(s), READABLE, &span)) {
        LLVMValueRef null = LLVMConstNull(pointer_type(m));
        LLVMValueRef other = rng_percent(m->rng, 60) ? null : pick_view(s)->start;
        condition = any_condition(m);
        view = view_of(&span);
        view.start = LLVMBuildSelect(m->builder, condition, span.pointer, other, "");
        if (other == null && rng_percent(m->rng, 60))
            condition = LLVMBuildIsNotNull(m->builder, view.start, "");
    } else {
        condition = LLVMBuildIsNotNull(m->builder, opaque_constant(m, LLVMConstNull(type)), "");
    }
    struct fork fork;
    open_fork(s, &fork, condition);
    struct memory_model *arm = enter_arm(&fork, 0);
    arm->index = index ? index : arm->index;
    arm->never_runs = !index && !view.start;
    if (view.start)
        add_view(arm, &view);
    build_statements(arm, rng_between(m->rng, 1, 2));
    close_fork(s, &fork);
    return true;
}

// A pointer that a loop carries: it moves by `stride`, or for 0 goes wherever the body sends it.
struct cursor {
    LLVMValueRef phi;
    unsigned size;
    int stride;
};

static struct cursor start_cursor(struct memory_model *s, struct view *view) {
    mutation *m = s->m;
    unsigned size = total_bits(access_type(s)) / 8;
    unsigned stride = rng_percent(m->rng, 45) ? 0 : rng_percent(m->rng, 70) ? size : 1;
    unsigned reach = size + LAST_INDEX * stride;
    struct span span;
    if (!pick_span(s, reach, READABLE | WRITABLE, &span))
        return (struct cursor){0};
    bool descends = rng_percent(m->rng, 30);
    struct span first = part_of(s, &span, descends ? reach - size : 0, size);
    *view = view_of(&first);
    view->alignment = 1;
    view->holder = NULL;
    view->objects = stride > 0 ? view->objects : UINT_MAX;
    return (struct cursor){.size = size, .stride = descends ? -(int)stride : (int)stride};
}

static LLVMValueRef advance_cursor(struct memory_model *s, const struct cursor *cursor) {
    struct span span;
    if (cursor->stride != 0)
        return byte_address(s->m, cursor->phi, cursor->stride);
    return pick_span(s, cursor->size, READABLE | WRITABLE, &span) ? span.pointer : cursor->phi;
}

bool loop_statement(struct memory_model *s) {
    mutation *m = s->m;
    LLVMValueRef last = rng_percent(m->rng, 50)
                            ? model_index(s)
                            : random_constant_within(m, int_type(m, 64), 1, LAST_INDEX);
    LLVMTypeRef type = LLVMTypeOf(last);
    struct view view;
    struct cursor cursor = rng_percent(m->rng, 55) ? start_cursor(s, &view) : (struct cursor){0};
    LLVMValueRef position = current_position(m);
    LLVMBasicBlockRef exit = open_gap(m, position), entry = LLVMGetInsertBlock(m->builder);
    LLVMBasicBlockRef latch = new_block(m);
    LLVMBuildBr(m->builder, latch);

    LLVMPositionBuilderAtEnd(m->builder, latch);
    LLVMValueRef counter = LLVMBuildPhi(m->builder, type, "");
    LLVMValueRef sum = LLVMBuildPhi(m->builder, int_type(m, 64), ""), first_sum = model_sum(s);
    unsigned views = s->count;
    if (cursor.size > 0) {
        cursor.phi = LLVMBuildPhi(m->builder, pointer_type(m), "");
        add_incoming(cursor.phi, view.start, entry);
        view.start = cursor.phi;
        add_view(s, &view);
    }
    LLVMValueRef next = LLVMBuildAdd(m->builder, counter, int_constant(type, 1), "");
    LLVMBuildCondBr(m->builder, LLVMBuildICmp(m->builder, LLVMIntULT, counter, last, ""), latch,
                    exit);
    LLVMPositionBuilderBefore(m->builder, next);
    LLVMValueRef outer_index = s->index;
    s->index = offer(m, counter);
    s->sum = sum;
    build_statements(s, rng_between(m->rng, 2, 3));
    if (cursor.phi)
        add_incoming(cursor.phi, advance_cursor(s, &cursor), latch);
    add_incoming(counter, LLVMConstNull(type), entry);
    add_incoming(counter, next, latch);
    add_incoming(sum, first_sum, entry);
    add_incoming(sum, s->sum, latch);
    if (rng_percent(m->rng, 60)) {
        s->index = outer_index;
        s->count = views;
    }
    LLVMPositionBuilderBefore(m->builder, position);
    return true;
}

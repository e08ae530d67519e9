// A few new objects and statements on them. Their life may span the code that was there.
#include "ir/dominators.h"
#include "mutators/toolkit/memory/objects.h"
#include "mutators/toolkit/memory/statements.h"

enum { MAX_OBJECTS = 3, LATER_TRIES = 4 };

// Moves on to a point that runs after `site`, and as often.
static void move_later(struct memory_model *s, LLVMValueRef site) {
    mutation *m = s->m;
    g_autoptr(dominators) tree = dominators_new(ir_function_of(site));
    LLVMBasicBlockRef home = LLVMGetInstructionParent(site);
    for (unsigned i = 0; i < LATER_TRIES; i++) {
        LLVMValueRef point = pick_reached_point(m, ir_function_of(site));
        LLVMBasicBlockRef block = point ? LLVMGetInstructionParent(point) : home;
        if (block != home && block_dominates(tree, home, block) &&
            times_entered(m, block) == times_entered(m, home)) {
            // The sum may be fed into code that the move passes.
            flush_sum(s);
            LLVMPositionBuilderBefore(m->builder, point);
            return;
        }
    }
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    struct memory_model s = memory_model_new(m, rng_between(m->rng, 2, 6));
    struct object objects[MAX_OBJECTS];
    unsigned count = 0;
    for (unsigned wanted = rng_between(m->rng, 1, MAX_OBJECTS);
         count < wanted && s.count < MAX_VIEWS;) {
        enum storage storage = random_storage(m);
        objects[count++] = open_object(&s, storage == CONSTANT && wanted == 1 ? STACK : storage);
    }
    build_statements(&s, MAX(s.budget, 1));
    if (rng_percent(m->rng, 40))
        move_later(&s, site);
    for (unsigned i = count; i-- > 0;) {
        if (objects[i].storage != CONSTANT && (!s.sum || rng_percent(m->rng, 65)))
            reveal(&s, objects[i].view);
        if (rng_percent(m->rng, 80))
            close_object(&s, &objects[i]);
    }
    flush_sum(&s);
    return true;
}

const struct mutator add_objects_mutator = {suits_memory_model, rewrite};

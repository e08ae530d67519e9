#include "mutators/lane/mutate.h"

#include "ir/calls.h"
#include "ir/functions.h"
#include "mutators/configuration/pipeline.h"
#include "mutators/core/swarm.h"
#include "mutators/lane/simplify.h"
#include "mutators/toolkit/tidy.h"
#include "mutators/toolkit/trace_map.h"

enum {
    TOUCHED_WEIGHT = 4,
    NEIGHBOUR_WEIGHT =
        3, // Operands of what was touched, and their other users, tell what is known.
    ATTEMPTS = 24,
    RETYPED_PERCENT = 14,
    UNTIDY_PERCENT = 8,
    ANYWHERE_PERCENT = 30,
    INSTCOMBINE_PERCENT = 40,
};

static const struct row {
    const char *name;
    bool (*rewrite)(lane_edit *edit, LLVMValueRef site);
    unsigned weight;
} rows[] = {
#define LANE_MUTATOR(name, weight) {#name, lane_##name, weight},
#include "mutators/lane/rows.def"
#undef LANE_MUTATOR
};

struct lane_mutator {
    lane_edit edit;
    struct rng rng;
    struct swarm swarm;
    LLVMValueRef parent;
    unsigned site_count, constant_count, extra_depth;
    bool has_coroutines; // Their passes rely on a structure that the verifier does not check.
    uint8_t weights[OUTLINE_LIMIT]; // Of the parent's instructions.
    bool is_dead[OUTLINE_LIMIT];
    LLVMValueRef sites[OUTLINE_LIMIT]; // Their copies in the mutant; NULL once erased.
};

lane_mutator *lane_mutator_new(LLVMModuleRef module, LLVMValueRef donor, uint64_t seed) {
    lane_mutator *mutator = g_new0(lane_mutator, 1);
    LLVMContextRef context = LLVMGetModuleContext(module);
    mutator->rng.state = seed;
    mutator->has_coroutines = module_calls(module, "llvm.coro.");
    mutator->swarm = swarm_draw(&mutator->rng, &(struct mutate_options){0});
    // They would need a CPU that has them.
    g_ptr_array_add(mutator->swarm.banned, (void *)"x86-intrinsics");
    LLVMModuleRef empty = LLVMModuleCreateWithNameInContext("", context);
    mutator->edit = (lane_edit){
        .m = {.rng = &mutator->rng,
              .context = context,
              .module = module,
              .builder = LLVMCreateBuilderInContext(context),
              .live = g_ptr_array_new(),
              .constants = g_array_new(false, false, sizeof(int64_t)),
              .traced = trace_map_new(empty, NULL, empty),
              .swarm = &mutator->swarm},
        .donor = donor,
    };
    LLVMDisposeModule(empty);
    return mutator;
}

void lane_mutator_free(lane_mutator *mutator) {
    mutation *m = &mutator->edit.m;
    LLVMDisposeBuilder(m->builder);
    g_ptr_array_unref(m->live);
    g_array_unref(m->constants);
    trace_map_free(m->traced);
    swarm_clear(&mutator->swarm);
    g_free(mutator);
}

static bool share_a_value(LLVMValueRef touched, LLVMValueRef other) {
    for (int i = 0; i < LLVMGetNumOperands(touched); i++) {
        LLVMValueRef operand = LLVMGetOperand(touched, i);
        if (operand == other)
            return true;
        for (int j = 0; !LLVMIsConstant(operand) && j < LLVMGetNumOperands(other); j++)
            if (LLVMGetOperand(other, j) == operand)
                return true;
    }
    return false;
}

void lane_mutator_aim(lane_mutator *mutator, LLVMValueRef parent, LLVMValueRef optimized) {
    struct outline source, target;
    outline_function(&source, parent);
    outline_function(&target, optimized ? optimized : parent);
    mutator->parent = parent;
    mutator->site_count = source.count;
    memset(mutator->weights, 1, source.count);
    g_array_set_size(mutator->edit.m.constants, 0);
    for (unsigned i = 0; i < source.count; i++) {
        remember_constants(&mutator->edit.m, source.instructions[i]);
        mutator->is_dead[i] = !LLVMGetFirstUse(source.instructions[i]);
        if (!outline_lacks(&target, &source, i))
            continue;
        mutator->weights[i] = TOUCHED_WEIGHT;
        for (unsigned j = 0; j < source.count; j++)
            if (mutator->weights[j] == 1 &&
                share_a_value(source.instructions[i], source.instructions[j]))
                mutator->weights[j] = NEIGHBOUR_WEIGHT;
    }
    mutator->constant_count = mutator->edit.m.constants->len;
}

void lane_mutator_deepen(lane_mutator *mutator, unsigned extra_depth) {
    mutator->extra_depth = extra_depth;
}

LLVMValueRef lane_copy(lane_mutator *mutator, const char *name) {
    LLVMValueRef copy = function_clone(mutator->parent, name);
    if (copy)
        LLVMSetLinkage(copy, LLVMExternalLinkage);
    return copy;
}

static bool start_mutant(lane_mutator *mutator, const char *name) {
    lane_edit *edit = &mutator->edit;
    if (!(edit->function = lane_copy(mutator, name)))
        return false;
    g_array_set_size(edit->m.constants, mutator->constant_count);
    mutator->swarm.seed = rng_next(&mutator->rng);
    unsigned count = 0;
    FOR_EACH_BLOCK(block, edit->function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (count < mutator->site_count)
                mutator->sites[count++] = instruction;
        }
    }
    return true;
}

static unsigned pick_position(lane_mutator *mutator) {
    unsigned total = 0, position = 0;
    for (unsigned i = 0; i < mutator->site_count; i++)
        total += mutator->weights[i];
    for (unsigned left = rng_below(&mutator->rng, total); left >= mutator->weights[position];)
        left -= mutator->weights[position++];
    return position;
}

static const struct row *pick_row(struct rng *rng) {
    unsigned total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        total += rows[i].weight;
    const struct row *row = rows;
    for (unsigned left = rng_below(rng, total); left >= row->weight; row++)
        left -= row->weight;
    return row;
}

// Also one that an earlier mutation has added.
static LLVMValueRef any_instruction(lane_mutator *mutator) {
    LLVMValueRef picked = NULL;
    unsigned seen = 0;
    FOR_EACH_BLOCK(block, mutator->edit.function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            picked = rng_below(&mutator->rng, ++seen) == 0 ? instruction : picked;
        }
    }
    return picked;
}

static bool apply(lane_mutator *mutator, const struct row *row, bool anywhere) {
    LLVMValueRef site =
        anywhere ? any_instruction(mutator) : mutator->sites[pick_position(mutator)];
    g_ptr_array_set_size(mutator->edit.m.live, 0);
    mutator->edit.erased = NULL;
    if (!site || !row->rewrite(&mutator->edit, site))
        return false;
    for (unsigned i = 0; mutator->edit.erased && i < mutator->site_count; i++)
        if (mutator->sites[i] == mutator->edit.erased)
            mutator->sites[i] = NULL;
    return true;
}

static bool was_dead(const lane_mutator *mutator, LLVMValueRef instruction) {
    for (unsigned i = 0; i < mutator->site_count; i++)
        if (mutator->sites[i] == instruction)
            return mutator->is_dead[i];
    return false;
}

// A dead user would keep transformations that need a single use from firing. Some stay all the
// same, as a pass may wrongly learn from what nothing uses.
static void remove_dead_code(const lane_mutator *mutator) {
    LLVMValueRef function = mutator->edit.function;
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
         block = LLVMGetPreviousBasicBlock(block)) {
        for (LLVMValueRef it = LLVMGetLastInstruction(block), previous; it; it = previous) {
            previous = LLVMGetPreviousInstruction(it);
            if (!LLVMGetFirstUse(it) && is_pure(it) && !was_dead(mutator, it))
                LLVMInstructionEraseFromParent(it);
        }
    }
}

LLVMValueRef lane_mutant(lane_mutator *mutator, const char *name) {
    static const unsigned depths[] = {1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 6};
    if (mutator->has_coroutines || !start_mutant(mutator, name))
        return NULL;
    const bool retypes = rng_percent(&mutator->rng, RETYPED_PERCENT);
    unsigned wanted = RNG_PICK(&mutator->rng, depths) - retypes;
    wanted += rng_below(&mutator->rng, mutator->extra_depth + 1);
    for (unsigned done = 0, attempts = wanted * ATTEMPTS; done < wanted && attempts > 0;
         attempts--) {
        const bool anywhere = done > 0 && rng_percent(&mutator->rng, ANYWHERE_PERCENT);
        done += apply(mutator, pick_row(&mutator->rng), anywhere);
    }
    if (retypes)
        apply(mutator, &rows[G_N_ELEMENTS(rows) - 1], false);
    if (!rng_percent(&mutator->rng, UNTIDY_PERCENT))
        remove_dead_code(mutator);
    return mutator->edit.function;
}

unsigned lane_mutator_count(void) {
    return G_N_ELEMENTS(rows);
}

const char *lane_mutator_name(unsigned index) {
    return rows[index].name;
}

LLVMValueRef lane_mutant_by(lane_mutator *mutator, unsigned index, const char *name) {
    if (!start_mutant(mutator, name))
        return NULL;
    if (apply(mutator, &rows[index], false))
        return mutator->edit.function;
    LLVMDeleteFunction(mutator->edit.function);
    return NULL;
}

unsigned lane_simpler_count(const lane_mutator *mutator) {
    return mutator->site_count * SIMPLIFICATIONS;
}

LLVMValueRef lane_simpler(lane_mutator *mutator, unsigned way, const char *name) {
    if (!start_mutant(mutator, name))
        return NULL;
    g_ptr_array_set_size(mutator->edit.m.live, 0);
    if (!simplify_at(&mutator->edit, mutator->sites[way / SIMPLIFICATIONS],
                     SIMPLIFICATIONS - 1 - way % SIMPLIFICATIONS)) {
        LLVMDeleteFunction(mutator->edit.function);
        return NULL;
    }
    memset(mutator->sites, 0, sizeof mutator->sites);
    remove_dead_code(mutator);
    return mutator->edit.function;
}

LLVMValueRef lane_expression(lane_mutator *mutator, LLVMValueRef function, const char *name) {
    lane_edit *edit = &mutator->edit;
    LLVMValueRef picked = NULL;
    unsigned seen = 0;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (is_number(LLVMTypeOf(instruction)) && rng_below(&mutator->rng, ++seen) == 0)
                picked = instruction;
        }
    }
    if (!picked)
        return NULL;
    edit->function =
        LLVMAddFunction(edit->m.module, name, LLVMFunctionType(LLVMTypeOf(picked), NULL, 0, false));
    LLVMPositionBuilderAtEnd(edit->m.builder,
                             LLVMAppendBasicBlockInContext(edit->m.context, edit->function, ""));
    g_ptr_array_set_size(edit->m.live, 0);
    LLVMValueRef value = copy_expression(edit, picked, rng_between(&mutator->rng, 3, 4));
    if (!value) {
        LLVMDeleteFunction(edit->function);
        return NULL;
    }
    LLVMBuildRet(edit->m.builder, value);
    return edit->function;
}

lane_edit *lane_fresh_edit(lane_mutator *mutator) {
    mutator->swarm.seed = rng_next(&mutator->rng);
    return &mutator->edit;
}

// The Attributor is left to whole programs. It overlooks the attributes that make poison, which are
// all over these functions, and that one bug would fill dozens of buckets.
char *lane_passes(lane_mutator *mutator) {
    g_autofree char *passes = NULL;
    if (!rng_percent(&mutator->rng, INSTCOMBINE_PERCENT)) {
        const unsigned count =
            rng_percent(&mutator->rng, 65) ? 1 : rng_between(&mutator->rng, 2, 4);
        passes = random_passes(&mutator->edit.m, count);
    }
    return g_strdup(passes && !strstr(passes, "attributor") ? passes
                                                            : "instcombine<no-verify-fixpoint>");
}

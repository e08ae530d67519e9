#include "harness/lane/parents.h"

#include "harness/import/prepare.h"
#include "harness/import/retarget.h"
#include "harness/import/run_lines.h"
#include "harness/import/slice.h"
#include "ir/calls.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/managed/deopt.h"
#include "ir/modules.h"
#include "mutators/lane/mutate.h"
#include "oracles/limitations/limitations.h"
#include "oracles/result/family.h"
#include "support/child.h"
#include "support/rng.h"

enum {
    SLICING_SECONDS = 10,
    PARENT_BYTES = 32 << 10,
    CONFIGS_OF_A_SEED = 4,
    FUNCTIONS_OF_A_PROGRAM = 3,
    EXPRESSIONS_OF_A_PROGRAM = 3,
    LEAST_INSTRUCTIONS = 4, // In a parent from a program.
    LARGE_FACTOR = 16,      // On the limits of size, and on the configurations.
};

static void set_name(LLVMValueRef value, const char *name) {
    LLVMSetValueName2(value, name, strlen(name));
}

// Deletes from its module what the function does not need.
static void make_subject(LLVMValueRef function) {
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMValueRef holder = LLVMGetNamedFunction(module, SUBJECT);
    holder = holder ? holder : LLVMGetNamedGlobal(module, SUBJECT);
    if (holder && holder != function)
        set_name(holder, "other");
    set_name(function, SUBJECT);
    LLVMSetLinkage(function, LLVMExternalLinkage);
    keep_only(module, (char *[]){(char[]){SUBJECT}}, 1);
    module_remove_unused(module, true);
    LLVMSetModuleIdentifier(module, "", 0);
}

static GBytes *print_with(LLVMModuleRef module, const struct config *config) {
    g_autofree ir_case *whole = g_new0(ir_case, 1);
    whole->module = module;
    if ((whole->header.has_config = config != NULL))
        whole->header.config = *config;
    return case_print(whole);
}

LLVMModuleRef subject_module(LLVMValueRef function) {
    LLVMModuleRef copy = module_clone(LLVMGetGlobalParent(function));
    make_subject(LLVMGetNamedFunction(copy, ir_name(function)));
    return copy;
}

GBytes *subject_case(LLVMValueRef function, const struct config *config) {
    LLVMModuleRef copy = subject_module(function);
    GBytes *text = print_with(copy, config);
    LLVMDisposeModule(copy);
    return text;
}

struct slicing {
    const char *name;
    GBytes *source;
    unsigned families;
    struct rng rng;
    bool foreign, takes_all;
    GArray *configs; // struct config.
    GString *reply;  // Texts, each with its terminator.
};

static unsigned size_factor(const struct slicing *job) {
    return job->takes_all ? LARGE_FACTOR : 1;
}

static void add_parent(struct slicing *job, LLVMModuleRef module, const struct config *config) {
    g_autoptr(GBytes) text = print_with(module, config);
    if (g_bytes_get_size(text) > PARENT_BYTES * size_factor(job))
        return;
    g_string_append_len(job->reply, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    g_string_append_c(job->reply, '\0');
}

static bool take_slice(LLVMValueRef function, G_GNUC_UNUSED unsigned position, void *context) {
    struct slicing *job = context;
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    make_subject(function);
    if (module_instruction_count(module) > 2 * PARENT_INSTRUCTIONS * size_factor(job) ||
        !module_verify(module, NULL) || portability_obstacle(module, job->foreign) ||
        module_limitation(module) || run_limitation(module))
        return true;
    for (unsigned i = 0; i < job->configs->len; i++)
        add_parent(job, module, &g_array_index(job->configs, struct config, i));
    if (!job->configs->len)
        add_parent(job, module, NULL);
    return true;
}

static ir_case *parse_for_slicing(struct slicing *job, const GPtrArray *requests) {
    g_autoptr(ir_case) parsed = case_parse(job->name, job->source, NULL);
    if (!parsed || parsed->header.expectation != EXPECT_NOTHING ||
        !module_verify(parsed->module, NULL) || text_limitation(parsed->module, job->source))
        return NULL;
    job->foreign = !is_native_triple(LLVMGetTarget(parsed->module)) ||
                   (requests && foreign_run_target(requests));
    if (job->foreign || needs_retargeting(parsed->module))
        retarget(parsed->module, job->foreign);
    drop_extra_data(parsed->module);
    prepare_module(parsed->module);
    return g_steal_pointer(&parsed);
}

static GPtrArray *small_functions(const struct slicing *job, LLVMModuleRef module) {
    GPtrArray *functions = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, module) {
        const unsigned size = function_instruction_count(function);
        if (size > 0 && size <= PARENT_INSTRUCTIONS * size_factor(job) && *ir_name(function))
            g_ptr_array_add(functions, function);
    }
    return functions;
}

static void take_functions(struct slicing *job, ir_case *parsed, const GPtrArray *functions) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < functions->len; i++)
        g_ptr_array_add(names, g_strdup(ir_name(functions->pdata[i])));
    if (names->len)
        for_each_slice(g_steal_pointer(&parsed->module), names, take_slice, job);
}

static void slice_seed(void *context, GString *reply) {
    struct slicing *job = context;
    g_autoptr(GPtrArray) requests = run_requests(job->source);
    g_autoptr(ir_case) parsed = parse_for_slicing(job, requests);
    if (!parsed)
        return;
    job->reply = reply;
    job->configs = parsed->header.has_config ? g_array_new(false, false, sizeof(struct config))
                                             : nearest_run_configs(requests);
    if (parsed->header.has_config)
        g_array_append_val(job->configs, parsed->header.config);
    for (unsigned i = job->configs->len; !job->takes_all && i-- > 0;)
        if (g_str_equal(g_array_index(job->configs, struct config, i).passes, "none"))
            g_array_remove_index(job->configs, i);
    g_array_set_size(job->configs, MIN(job->configs->len, CONFIGS_OF_A_SEED * size_factor(job)));
    g_autoptr(GPtrArray) functions = small_functions(job, parsed->module);
    take_functions(job, parsed, functions);
}

static unsigned families_in(LLVMValueRef function) {
    unsigned families = FAMILY_BIT(LLVMCountBasicBlocks(function) > 1 ? FAMILY_PHI : FAMILY_ARITH);
    families |= LLVMGetGC(function) || module_may_deoptimize(LLVMGetGlobalParent(function))
                    ? FAMILY_BIT(FAMILY_STATEPOINT)
                    : 0;
    families |= LLVMHasPersonalityFn(function) ? FAMILY_BIT(FAMILY_EH) : 0;
    families |=
        LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) ? FAMILY_BIT(FAMILY_VARARG) : 0;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (ir_callee(instruction) && !LLVMIsDeclaration(ir_callee(instruction)))
                families |= FAMILY_BIT(FAMILY_ABI);
        }
    }
    return families;
}

static void add_expressions(struct slicing *job, LLVMModuleRef module, GPtrArray *functions) {
    g_autoptr(lane_mutator) mutator = lane_mutator_new(module, NULL, rng_next(&job->rng));
    g_autoptr(GPtrArray) all = ir_all_instructions(module);
    for (unsigned i = 0, made = 0; all->len && i < 20 && made < EXPRESSIONS_OF_A_PROGRAM; i++) {
        LLVMValueRef expression = lane_expression(
            mutator, ir_function_of(all->pdata[rng_below(&job->rng, all->len)]), "expression");
        if (expression && function_instruction_count(expression) >= LEAST_INSTRUCTIONS) {
            g_ptr_array_add(functions, expression);
            made++;
        }
    }
}

static void slice_program(void *context, GString *reply) {
    struct slicing *job = context;
    g_autoptr(ir_case) parsed = parse_for_slicing(job, NULL);
    if (!parsed)
        return;
    job->reply = reply;
    job->configs = g_array_new(false, false, sizeof(struct config));
    g_autoptr(GPtrArray) functions = small_functions(job, parsed->module);
    for (unsigned i = functions->len; i-- > 0;)
        if (g_str_equal(ir_name(functions->pdata[i]), "main") ||
            function_instruction_count(functions->pdata[i]) < LEAST_INSTRUCTIONS ||
            !(families_in(functions->pdata[i]) & job->families))
            g_ptr_array_remove_index(functions, i);
    while (functions->len > FUNCTIONS_OF_A_PROGRAM)
        g_ptr_array_remove_index(functions, rng_below(&job->rng, functions->len));
    if (job->families & FAMILY_BIT(FAMILY_ARITH))
        add_expressions(job, parsed->module, functions);
    take_functions(job, parsed, functions);
}

// An input that gives none is passed over in silence: the seed loader says what is wrong with it.
static void slice_in_child(child_work *slice, struct slicing *job, GPtrArray *parents) {
    struct child_result child = child_run(slice, job, SLICING_SECONDS);
    for (size_t at = 0; child.finished && at < child.reply->len;) {
        const size_t size = strlen(child.reply->str + at);
        g_ptr_array_add(parents, g_bytes_new(child.reply->str + at, size));
        at += size + 1;
    }
    child_result_clear(&child);
}

void parents_from_seed(const char *name, GBytes *source, bool takes_all, GPtrArray *parents) {
    slice_in_child(slice_seed,
                   &(struct slicing){.name = name, .source = source, .takes_all = takes_all},
                   parents);
}

void parents_from_program(GBytes *source, unsigned families, uint64_t seed, GPtrArray *parents) {
    struct slicing job = {.name = "case", .source = source, .families = families, .rng = {seed}};
    slice_in_child(slice_program, &job, parents);
}

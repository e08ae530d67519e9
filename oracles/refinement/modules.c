#include "oracles/refinement/modules.h"

#include "ir/fingerprint.h"
#include "ir/functions.h"
#include "ir/instructions.h"

enum { LEAST_SHARE = 400 };

static bool is_callable(LLVMValueRef function) {
    return function && !LLVMIsDeclaration(function) && !global_is_local(function) &&
           *ir_name(function);
}

static GArray *pair_up(LLVMModuleRef source, LLVMModuleRef target, bool only_changed) {
    GArray *pairs = g_array_new(false, false, sizeof(struct function_pair));
    FOR_EACH_FUNCTION(function, source) {
        const struct function_pair pair = {
            function,
            is_callable(function) ? LLVMGetNamedFunction(target, ir_name(function)) : NULL};
        if (is_callable(pair.target) && (!only_changed || function_fingerprint(pair.source) !=
                                                              function_fingerprint(pair.target)))
            g_array_append_val(pairs, pair);
    }
    return pairs;
}

GArray *namesakes(LLVMModuleRef source, LLVMModuleRef target) {
    return pair_up(source, target, false);
}

GArray *changed_namesakes(LLVMModuleRef source, LLVMModuleRef target) {
    return pair_up(source, target, true);
}

GArray *source_target_pairs(LLVMModuleRef module) {
    GArray *pairs = g_array_new(false, false, sizeof(struct function_pair));
    FOR_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function) || !g_str_has_prefix(ir_name(function), "src"))
            continue;
        g_autofree char *name = g_strconcat("tgt", ir_name(function) + strlen("src"), NULL);
        const struct function_pair pair = {function, LLVMGetNamedFunction(module, name)};
        if (pair.target && !LLVMIsDeclaration(pair.target))
            g_array_append_val(pairs, pair);
    }
    return pairs;
}

refinements *refine_pairs(const GArray *pairs, const struct refinement_options *options) {
    refinements *all = g_new0(refinements, 1);
    all->gaps = g_ptr_array_new_with_free_func(g_free);
    struct refinement_options share = *options;
    share.inputs = MAX(options->inputs / MAX(pairs->len, 1), MIN(options->inputs, LEAST_SHARE));
    for (unsigned i = 0; i < pairs->len && !all->example; i++) {
        const struct function_pair *pair = &g_array_index(pairs, struct function_pair, i);
        g_autoptr(refinement) one = refine_function(pair->source, pair->target, &share);
        all->example = g_steal_pointer(&one->example);
        all->counts.functions++;
        all->counts.refined += one->verdict == VERDICT_AGREE;
        all->counts.exhausted += one->is_exhaustive;
        all->counts.inputs += one->tried;
        if (one->verdict == VERDICT_AGREE || all->example)
            continue;
        all->gap_verdict = all->gaps->len ? all->gap_verdict : one->verdict;
        g_ptr_array_add(all->gaps, g_strdup_printf("@%s: %s", ir_name(pair->source), one->reason));
    }
    return all;
}

void refinements_free(refinements *all) {
    counterexample_free(all->example);
    g_ptr_array_unref(all->gaps);
    g_free(all);
}

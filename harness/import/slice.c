#include "harness/import/slice.h"

#include "harness/import/languages/library.h"
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/case/case.h"
#include "ir/cfg.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/managed/polls.h"
#include "ir/modules.h"
#include "oracles/interpreter/trace.h"
#include "oracles/limitations/library_names.h"

enum { LARGE_MODULE = 1500 }; // Instructions.

static void make_discardable(LLVMValueRef value, GHashTable *linkages) {
    if (LLVMIsDeclaration(value))
        return;
    g_hash_table_insert(linkages, value, GUINT_TO_POINTER(LLVMGetLinkage(value)));
    // A pass finds the poll function by its name.
    const bool is_needed = g_str_equal(ir_name(value), POLL_FUNCTION);
    LLVMSetLinkage(value, is_needed ? LLVMExternalLinkage : LLVMLinkOnceODRLinkage);
}

static void restore_linkage(LLVMValueRef value, GHashTable *linkages) {
    if (!LLVMIsDeclaration(value))
        LLVMSetLinkage(value, GPOINTER_TO_UINT(g_hash_table_lookup(linkages, value)));
}

void keep_only(LLVMModuleRef module, char *const *names, unsigned count) {
    g_autoptr(GHashTable) linkages = g_hash_table_new(NULL, NULL);
    FOR_EACH_FUNCTION(function, module) {
        make_discardable(function, linkages);
    }
    FOR_EACH_GLOBAL(global, module) {
        make_discardable(global, linkages);
    }
    for (unsigned i = 0; i < count; i++)
        LLVMSetLinkage(LLVMGetNamedFunction(module, names[i]), LLVMExternalLinkage);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMConsumeError(LLVMRunPasses(module, "globaldce", NULL, options));
    LLVMDisposePassBuilderOptions(options);
    FOR_EACH_FUNCTION(function, module) {
        restore_linkage(function, linkages);
    }
    FOR_EACH_GLOBAL(global, module) {
        restore_linkage(global, linkages);
    }
}

static bool visit_range(LLVMModuleRef module, char *const *names, unsigned first, unsigned count,
                        slice_visitor *visit, void *context) {
    keep_only(module, names + first, count);
    unsigned half = count / 2;
    bool go_on = count == 1 ? visit(LLVMGetNamedFunction(module, names[first]), first, context)
                            : visit_range(module_clone(module), names, first, half, visit, context);
    if (go_on && count > 1)
        return visit_range(module, names, first + half, count - half, visit, context);
    LLVMDisposeModule(module);
    return go_on;
}

void for_each_slice(LLVMModuleRef module, const GPtrArray *names, slice_visitor *visit,
                    void *context) {
    visit_range(module, (char *const *)names->pdata, 0, names->len, visit, context);
}

static bool is_target_specific(LLVMValueRef instruction) {
    if (LLVMIsACallBrInst(instruction))
        return true;
    if (!ir_is_call(instruction))
        return false;
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    return LLVMIsAInlineAsm(callee) ||
           (LLVMIsAFunction(callee) && g_str_has_prefix(ir_name(callee), "llvm.") &&
            (!LLVMGetIntrinsicID(callee) || g_str_has_prefix(ir_name(callee), "llvm.x86.")));
}

static void cut_target_specific(LLVMValueRef function, const struct trace *trace) {
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (is_target_specific(instruction) && !trace_facts(trace, instruction)) {
                ir_cut_from(instruction);
                break;
            }
        }
    }
}

// The function stays weak, so that its callers cannot tell that it does not return.
static void empty_out(LLVMValueRef function) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    function_delete_body(function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMBuildUnreachable(builder);
    LLVMDisposeBuilder(builder);
    LLVMSetLinkage(function, LLVMWeakAnyLinkage);
    ir_remove_attribute(function, FUNCTION_INDEX, "alwaysinline");
}

void trim_unreached(LLVMModuleRef module, const execution *run) {
    bool is_large = module_instruction_count(module) > LARGE_MODULE;
    g_autoptr(GPtrArray) unreached = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        if (is_large && function != module_poll(module) &&
            !trace_block_count(run->trace, LLVMGetEntryBasicBlock(function)))
            g_ptr_array_add(unreached, function);
        else
            cut_target_specific(function, run->trace);
    }
    for (unsigned i = 0; i < unreached->len; i++)
        empty_out(unreached->pdata[i]);
    keep_only(module, (char *[]){(char *)"main"}, 1);
}

void trim_library(LLVMModuleRef module) {
    g_autoptr(execution) run =
        interpret(module, &(struct run_options){.limits = GENEROUS_LIMITS, .trace = true});
    if (run->verdict != VERDICT_AGREE)
        return;
    g_autoptr(GPtrArray) unreached = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function) && g_str_has_prefix(ir_name(function), LIBRARY_PREFIX) &&
            !trace_block_count(run->trace, LLVMGetEntryBasicBlock(function)))
            g_ptr_array_add(unreached, function);
    }
    for (unsigned i = 0; i < unreached->len; i++) {
        empty_out(unreached->pdata[i]);
        LLVMSetLinkage(unreached->pdata[i], LLVMLinkOnceAnyLinkage);
    }
    remove_dead_code(module);
}

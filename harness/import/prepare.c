#include "harness/import/prepare.h"

#include <string.h>

#include "harness/import/driver/driver_context.h"
#include "harness/import/driver/lists.h"
#include "harness/import/driver/passing.h"
#include "harness/import/names.h"
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/libllvm/collectors.h"
#include "ir/managed/deopt.h"
#include "ir/managed/patchpoints.h"
#include "ir/statepoints.h"
#include "oracles/interpreter/interpreter.h"
#include "oracles/native/patch_sites.h"
#include "support/words.h"

// String attributes are open-ended, so only those known to keep a program's meaning stay.
static const char kept_string_attributes[] =
    "frame-pointer stackrealign no-jump-tables disable-tail-calls no-builtins no-builtin-* "
    "statepoint-id statepoint-num-patch-bytes deopt-lowering gc-leaf-function prefer-vector-width "
    "target-cpu target-features";

// These call into a runtime that is not there, or serve debuggers and linkers.
static const char *const dropped_attributes[] = {
    "sanitize_address",    "sanitize_hwaddress",
    "sanitize_memory",     "sanitize_memtag",
    "sanitize_thread",     "safestack",
    "shadowcallstack",     "ssp",
    "sspstrong",           "sspreq",
    "fn_ret_thunk_extern", "speculative_load_hardening",
    "nonlazybind",         "jumptable",
    "denormal_fpenv"};

static void clean_attributes(LLVMValueRef holder) {
    g_autoptr(GPtrArray) attributes = ir_attributes(holder, FUNCTION_INDEX);
    for (unsigned i = 0; i < attributes->len; i++) {
        if (!LLVMIsStringAttribute(attributes->pdata[i]))
            continue;
        unsigned length;
        const char *kind = LLVMGetStringAttributeKind(attributes->pdata[i], &length);
        g_autofree char *name = g_strndup(kind, length);
        if (!word_is_among(name, kept_string_attributes))
            ir_detach_attribute(holder, FUNCTION_INDEX, attributes->pdata[i]);
    }
    for (size_t i = 0; attributes->len && i < G_N_ELEMENTS(dropped_attributes); i++)
        ir_remove_attribute(holder, FUNCTION_INDEX, dropped_attributes[i]);
}

static void clean_symbol(LLVMValueRef value) {
    LLVMLinkage linkage = LLVMGetLinkage(value);
    if (linkage == LLVMAvailableExternallyLinkage || linkage == LLVMExternalWeakLinkage ||
        linkage == LLVMCommonLinkage || linkage == LLVMAppendingLinkage)
        LLVMSetLinkage(value, LLVMExternalLinkage);
    LLVMSetVisibility(value, LLVMDefaultVisibility);
    LLVMSetDLLStorageClass(value, LLVMDefaultStorageClass);
    LLVMSetSection(value, "");
    LLVMSetComdat(value, NULL);
    LLVMGlobalClearMetadata(value);
}

static void clean_globals(LLVMModuleRef module) {
    for (LLVMValueRef global = LLVMGetFirstGlobal(module), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        if (g_str_has_prefix(ir_name(global), "llvm.") && !LLVMGetFirstUse(global)) {
            LLVMDeleteGlobal(global);
            continue;
        }
        clean_symbol(global);
        LLVMSetThreadLocal(global, false);
        LLVMSetExternallyInitialized(global, false);
    }
}

// The C API cannot delete an alias, so one is left unused and discardable.
static void resolve_aliases(LLVMModuleRef module) {
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
         alias = LLVMGetNextGlobalAlias(alias)) {
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMPrivateLinkage);
        LLVMSetValueName2(alias, "", 0);
    }
    for (LLVMValueRef ifunc; (ifunc = LLVMGetFirstGlobalIFunc(module));) {
        LLVMTypeRef type = LLVMGlobalGetValueType(ifunc);
        LLVMReplaceAllUsesWith(
            ifunc, LLVMGetTypeKind(type) == LLVMFunctionTypeKind
                       ? LLVMConstPointerCast(LLVMAddFunction(module, ir_name(ifunc), type),
                                              LLVMTypeOf(ifunc))
                       : LLVMConstNull(LLVMTypeOf(ifunc)));
        LLVMEraseGlobalIFunc(ifunc);
    }
}

static void clean_function(LLVMValueRef function) {
    clean_symbol(function);
    clean_attributes(function);
    if (LLVMHasPersonalityFn(function))
        LLVMSetPersonalityFn(function, runtime_personality(LLVMGetGlobalParent(function)));
}

// A declaration may be called in several ways, as in old C, but a definition may not.
static void match_declaration(LLVMValueRef site) {
    LLVMValueRef callee = site_target(site);
    if (!LLVMIsAFunction(callee) || !LLVMIsDeclaration(callee) ||
        g_str_has_prefix(ir_name(callee), "llvm.") || ir_is_deoptimize(site))
        return;
    if (LLVMGlobalGetValueType(callee) == site_type(site) && passes_alike(site, callee) &&
        LLVMGetFunctionCallConv(callee) == LLVMGetInstructionCallConv(site))
        return;
    g_autofree char *name = g_strconcat(ir_name(callee), ".as.called", NULL);
    LLVMSetOperand(site, site_target_operand(site), declare_callee_for(site, name));
}

// A JIT calls its own routines by their addresses, or patches them in later. These get stubs.
static void name_patched_target(LLVMValueRef site) {
    const bool is_patchpoint = ir_is_patchpoint(site) && patchpoint_calls_target(site);
    if (!is_patchpoint && !ir_is_statepoint(site))
        return;
    LLVMValueRef target = LLVMGetOperand(site, PATCHPOINT_TARGET);
    const bool is_address =
        ir_opcode(target) == LLVMIntToPtr && LLVMIsAConstantInt(LLVMGetOperand(target, 0));
    if (!is_address && !(LLVMIsNull(target) && patch_bytes(site)))
        return;
    LLVMValueRef callee = is_patchpoint ? LLVMAddFunction(ir_module_of(site), "patched.stub",
                                                          patchpoint_callee_type(site))
                                        : declare_callee_for(site, "patched.stub");
    LLVMSetFunctionCallConv(callee, LLVMGetInstructionCallConv(site));
    for (unsigned i = 0; is_patchpoint && i <= LLVMCountParams(callee); i++)
        copy_passing_attributes(site, i ? PATCHPOINT_FIRST_ARGUMENT + i : 0, callee, i);
    LLVMSetOperand(site, PATCHPOINT_TARGET, LLVMConstPointerCast(callee, LLVMTypeOf(target)));
}

static void clean_call(LLVMValueRef site) {
    if (ir_calls(site, "llvm.threadlocal.address")) {
        LLVMReplaceAllUsesWith(site, LLVMGetOperand(site, 0));
        LLVMInstructionEraseFromParent(site);
        return;
    }
    if (ir_calls(site, "llvm.va_start") || ir_calls(site, "llvm.va_copy"))
        make_room_for_list(LLVMGetOperand(site, 0));
    clean_attributes(site);
    match_declaration(site);
    name_patched_target(site);
}

// glibc's headers give putchar and others a body to inline, but the library has the definition.
static void drop_library_bodies(LLVMModuleRef module) {
    FOR_EACH_FUNCTION(function, module) {
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage &&
            interpreter_models(ir_name(function)))
            function_delete_body(function);
    }
}

void drop_extra_data(LLVMModuleRef module) {
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        function_without_extra_data(function);
    }
}

static bool names_unknown_collector(LLVMValueRef function) {
    return LLVMGetGC(function) && !llvm_collector(LLVMGetGC(function));
}

bool has_unknown_collector(LLVMModuleRef module) {
    FOR_EACH_FUNCTION(function, module) {
        if (names_unknown_collector(function))
            return true;
    }
    return false;
}

void replace_unknown_collectors(LLVMModuleRef module, GPtrArray *notes) {
    FOR_EACH_FUNCTION(function, module) {
        if (!names_unknown_collector(function))
            continue;
        char *note = g_strdup_printf(
            "this LLVM has no collector \"%s\", so \"statepoint-example\" stands in for it",
            LLVMGetGC(function));
        if (g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
            g_free(note);
        else
            g_ptr_array_add(notes, note);
        LLVMSetGC(function, "statepoint-example");
    }
}

// The verifier accepts one, but LLVM crashes on it as it strips debug information.
static void drop_empty_loop_ids(LLVMModuleRef module) {
    const unsigned kind =
        LLVMGetMDKindIDInContext(LLVMGetModuleContext(module), "llvm.loop", strlen("llvm.loop"));
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    for (unsigned i = 0; i < instructions->len; i++) {
        LLVMValueRef id = LLVMGetMetadata(instructions->pdata[i], kind);
        if (id && !LLVMGetMDNodeNumOperands(id))
            LLVMSetMetadata(instructions->pdata[i], kind, NULL);
    }
}

void prepare_module(LLVMModuleRef module) {
    drop_empty_loop_ids(module);
    LLVMStripModuleDebugInfo(module);
    strip_unmodelled_metadata(module);
    LLVMSetModuleInlineAsm2(module, "", 0);
    LLVMSetSourceFileName(module, "", 0);
    resolve_aliases(module);
    drop_library_bodies(module);
    clean_globals(module);
    free_known_names(module);
    FOR_EACH_FUNCTION(function, module) {
        clean_function(function);
    }
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    for (unsigned i = 0; i < instructions->len; i++) {
        if (ir_is_call(instructions->pdata[i]))
            clean_call(instructions->pdata[i]);
    }
    prepare_patch_sites(module);
}

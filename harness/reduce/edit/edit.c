#include "harness/reduce/edit/edit.h"

#include "ir/calls.h"
#include "ir/cfg.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

#include <string.h>

bool has_uses(LLVMValueRef value) {
    return LLVMGetFirstUse(value) != NULL;
}

bool has_zero(LLVMTypeRef type) {
    return LLVMTypeIsSized(type) && LLVMGetTypeKind(type) != LLVMX86_AMXTypeKind &&
           LLVMGetTypeKind(type) != LLVMTargetExtTypeKind;
}

bool has_kind(LLVMValueRef value, LLVMTypeKind kind) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == kind;
}

bool is_main(LLVMValueRef function) {
    return strcmp(ir_name(function), "main") == 0;
}

bool is_intrinsic(LLVMValueRef function) {
    return g_str_has_prefix(ir_name(function), "llvm.");
}

bool is_string(LLVMValueRef global) {
    LLVMValueRef initializer = LLVMGetInitializer(global);
    return initializer && LLVMIsGlobalConstant(global) && LLVMIsAConstantDataArray(initializer) &&
           LLVMIsConstantString(initializer);
}

LLVMValueRef main_of(LLVMModuleRef module) {
    LLVMValueRef function = LLVMGetNamedFunction(module, "main");
    return function && !LLVMIsDeclaration(function) ? function : NULL;
}

static bool is_plain_constant(LLVMValueRef value) {
    return value && LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value);
}

bool is_foldable(LLVMValueRef instruction) {
    const LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMBr)
        return is_plain_constant(ir_branch_condition(instruction));
    if (opcode == LLVMSelect || opcode == LLVMSwitch || opcode == LLVMGetElementPtr)
        return is_plain_constant(LLVMGetOperand(instruction, 0));
    const bool is_call = ir_is_call(instruction);
    if (is_call ? !ir_callee(instruction) || !is_intrinsic(ir_callee(instruction))
                : opcode == LLVMRet || opcode == LLVMPHI || opcode == LLVMAlloca)
        return false;
    const unsigned count =
        is_call ? LLVMGetNumArgOperands(instruction) : (unsigned)LLVMGetNumOperands(instruction);
    for (unsigned i = 0; i < count; i++) {
        if (!is_plain_constant(LLVMGetOperand(instruction, i)))
            return false;
    }
    return count > 0;
}

static void close_module(edit *work) {
    g_clear_pointer(&work->run, execution_free);
    g_clear_pointer(&work->builder, LLVMDisposeBuilder);
    g_clear_pointer(&work->source, case_free);
}

void edit_parse_text(edit *work) {
    close_module(work);
    g_autoptr(GBytes) text = g_bytes_new(work->text->str, work->text->len);
    work->source = case_parse("candidate", text, NULL);
    if (!work->source) {
        work->abandoned = true;
        return;
    }
    work->module = work->source->module;
    work->context = work->source->context;
    work->builder = LLVMCreateBuilderInContext(work->context);
}

static void set_text(edit *work, GBytes *text) {
    g_string_truncate(work->text, 0);
    g_string_append_len(work->text, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
}

void edit_print_text(edit *work) {
    g_autoptr(GBytes) text = case_print(work->source);
    set_text(work, text);
}

edit *edit_open(GBytes *text) {
    g_autoptr(edit) work = g_new0(edit, 1);
    work->text = g_string_new(NULL);
    work->sites = g_array_new(false, false, sizeof(struct site));
    work->removed = g_ptr_array_new();
    work->memory = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    work->kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    work->had_dead_blocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    set_text(work, text);
    edit_parse_text(work);
    return work->abandoned ? NULL : g_steal_pointer(&work);
}

void edit_free(edit *work) {
    close_module(work);
    g_string_free(work->text, true);
    g_array_unref(work->sites);
    g_ptr_array_unref(work->removed);
    g_ptr_array_unref(work->memory);
    g_hash_table_unref(work->kept);
    g_hash_table_unref(work->had_dead_blocks);
    g_free(work);
}

static void add_backwards(GPtrArray *list, LLVMValueRef function) {
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
         block = LLVMGetPreviousBasicBlock(block)) {
        for (LLVMValueRef it = LLVMGetLastInstruction(block); it;
             it = LLVMGetPreviousInstruction(it))
            g_ptr_array_add(list, it);
    }
}

GPtrArray *edit_instructions(const edit *work) {
    GPtrArray *list = g_ptr_array_new();
    LLVMValueRef entry = main_of(work->module);
    if (entry)
        add_backwards(list, entry);
    FOR_EACH_FUNCTION(function, work->module) {
        if (function != entry)
            add_backwards(list, function);
    }
    return list;
}

bool edit_ran(const edit *work, LLVMValueRef instruction) {
    return work->run && trace_block_count(work->run->trace, LLVMGetInstructionParent(instruction));
}

LLVMValueRef edit_seen(const edit *work, LLVMValueRef value) {
    if (LLVMIsAConstant(value))
        return value;
    if (!work->run || !has_zero(LLVMTypeOf(value)) || !trace_facts(work->run->trace, value))
        return NULL;
    return trace_constant(work->run->trace, value);
}

LLVMValueRef edit_seen_or_zero(const edit *work, LLVMValueRef value) {
    LLVMValueRef seen = edit_seen(work, value);
    return seen || !has_zero(LLVMTypeOf(value)) ? seen : LLVMConstNull(LLVMTypeOf(value));
}

void edit_remove(edit *work, LLVMValueRef instruction, LLVMValueRef with) {
    if (ir_is_statepoint(instruction)) {
        g_autoptr(GPtrArray) live = ir_bundle(instruction, "gc-live");
        g_autoptr(GPtrArray) projections = statepoint_projections(instruction);
        for (unsigned i = 0; i < projections->len; i++) {
            LLVMValueRef projection = projections->pdata[i];
            bool moved = live && ir_is_relocate(projection);
            edit_remove(work, projection,
                        moved ? live->pdata[relocate_derived_index(projection)] : NULL);
        }
    }
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (has_zero(type) && with != instruction)
        LLVMReplaceAllUsesWith(instruction,
                               with && LLVMTypeOf(with) == type ? with : LLVMConstNull(type));
    g_ptr_array_add(work->removed, instruction);
}

static void erase_invoke(edit *work, LLVMValueRef invoke) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(invoke);
    LLVMBasicBlockRef normal = LLVMGetNormalDest(invoke);
    ir_redirect_phis(LLVMGetUnwindDest(invoke), block, NULL);
    ir_erase(invoke);
    LLVMPositionBuilderAtEnd(work->builder, block);
    LLVMBuildBr(work->builder, normal);
}

void edit_erase_removed(edit *work) {
    // Invokes go last: dropping an edge rebuilds phis, which may be on the list.
    g_autoptr(GPtrArray) invokes = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < work->removed->len; i++) {
        LLVMValueRef instruction = work->removed->pdata[i];
        // One that has uses again stands in for another that was removed after it.
        if (!g_hash_table_add(seen, instruction) || has_uses(instruction))
            continue;
        if (LLVMIsAInvokeInst(instruction))
            g_ptr_array_add(invokes, instruction);
        else
            ir_erase(instruction);
    }
    for (unsigned i = 0; i < invokes->len; i++)
        erase_invoke(work, invokes->pdata[i]);
    g_ptr_array_set_size(work->removed, 0);
}

bool edit_build_after(edit *work, LLVMValueRef value) {
    LLVMValueRef position = NULL;
    if (LLVMIsAArgument(value))
        position = ir_insertion_point(LLVMGetEntryBasicBlock(LLVMGetParamParent(value)));
    else if (LLVMIsAInvokeInst(value))
        position = ir_insertion_point(LLVMGetNormalDest(value));
    else if (LLVMIsAPHINode(value))
        position = ir_insertion_point(LLVMGetInstructionParent(value));
    else if (!ir_is_musttail(value))
        position = LLVMGetNextInstruction(value);
    if (position)
        LLVMPositionBuilderBefore(work->builder, position);
    return position != NULL;
}

void edit_build_return(edit *work, LLVMBasicBlockRef block) {
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(LLVMGetBasicBlockParent(block)));
    LLVMPositionBuilderAtEnd(work->builder, block);
    if (has_zero(type))
        LLVMBuildRet(work->builder, LLVMConstNull(type));
    else
        LLVMBuildRetVoid(work->builder);
}

void edit_run_passes(edit *work, const char *pipeline) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(work->module, pipeline, NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (error) {
        LLVMConsumeError(error);
        work->abandoned = true;
    }
}

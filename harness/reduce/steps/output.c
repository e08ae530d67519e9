// Moves the program's output nearer to the fault, and gives it one form.
#include "harness/reduce/edit/print.h"
#include "harness/reduce/steps/step.h"
#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/instructions.h"

static bool can_be_printed(const edit *work, LLVMValueRef value) {
    const struct value_facts *facts = trace_facts(work->run->trace, value);
    return facts && !facts->ever_poison && !facts->ever_unfixed && is_printable(value) &&
           has_uses(value) && !is_output(value);
}

static void add_if_fixed(edit *work, LLVMValueRef value) {
    if (can_be_printed(work, value))
        ADD_SITE(work, .value = value);
}

static void collect_earlier(edit *work) {
    FOR_EACH_FUNCTION(function, work->module) {
        if (!work->must_run || !work->run || LLVMIsDeclaration(function))
            continue;
        for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it))
            add_if_fixed(work, it);
        FOR_EACH_BLOCK(block, function) {
            FOR_EACH_INSTRUCTION(instruction, block)
                add_if_fixed(work, instruction);
        }
    }
}

static void print_instead(edit *work, const struct site *site) {
    g_autoptr(GPtrArray) all = ir_all_instructions(work->module);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef instruction = all->pdata[i];
        if (is_output(instruction))
            edit_remove(work, instruction, NULL);
        else if (LLVMIsAReturnInst(instruction) && is_main(ir_function_of(instruction)) &&
                 LLVMGetNumOperands(instruction))
            LLVMSetOperand(instruction, 0,
                           LLVMConstNull(LLVMTypeOf(LLVMGetOperand(instruction, 0))));
    }
    if (edit_build_after(work, site->value))
        build_print(work, site->value);
}

const struct step step_print_earlier = {"printing an earlier value",
                                        READS_TRACE | ONE_SITE | MUST_SHRINK, collect_earlier,
                                        .apply = print_instead};

// A value that goes through C++'s streams or Rust's formatter keeps hundreds of instructions alive.
// So the program's own code prints its values, and the library, which is `optnone`, prints nothing.
enum printed_values { RESULTS, RESULTS_AND_LOADS, WAYS_TO_PRINT };
enum { MOST_PRINTS = 1000, FWRITE_COUNT = 2 };

static bool is_in_library(LLVMValueRef instruction) {
    return ir_attribute(ir_function_of(instruction), FUNCTION_INDEX, "optnone") != NULL;
}

static bool is_library_output(LLVMValueRef instruction) {
    return ir_calls(instruction, "fwrite") && is_in_library(instruction) &&
           LLVMGetNumArgOperands(instruction) > FWRITE_COUNT &&
           LLVMTypeOf(LLVMGetOperand(instruction, FWRITE_COUNT)) == LLVMTypeOf(instruction);
}

static void collect_library_output(edit *work) {
    g_autoptr(GPtrArray) all = ir_all_instructions(work->module);
    for (unsigned i = 0; work->run && i < all->len; i++) {
        if (!is_library_output(all->pdata[i]))
            continue;
        for (unsigned way = 0; way < WAYS_TO_PRINT; way++)
            ADD_SITE(work, .value = all->pdata[i], .index = way);
        return;
    }
}

static bool is_worth_printing(const edit *work, LLVMValueRef value, enum printed_values way) {
    // After an invoke, the print needs a block that nothing else leads to.
    const bool is_result =
        LLVMIsACallInst(value) ||
        (LLVMIsAInvokeInst(value) &&
         !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(LLVMGetNormalDest(value)))));
    return (is_result || (way == RESULTS_AND_LOADS && LLVMIsALoadInst(value))) &&
           !is_in_library(value) && can_be_printed(work, value) &&
           trace_facts(work->run->trace, value)->count <= MOST_PRINTS;
}

static void print_without_library(edit *work, const struct site *site) {
    g_autoptr(GPtrArray) all = ir_all_instructions(work->module);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef instruction = all->pdata[i];
        if (is_library_output(instruction))
            edit_remove(work, instruction, LLVMGetOperand(instruction, FWRITE_COUNT));
        else if (is_worth_printing(work, instruction, site->index) &&
                 edit_build_after(work, instruction))
            build_print(work, instruction);
    }
}

const struct step step_library_output = {"printing without the library",
                                         READS_TRACE | ONE_SITE | MAY_GROW, collect_library_output,
                                         .apply = print_without_library};

static void collect_formats(edit *work) {
    g_autoptr(GPtrArray) all = edit_instructions(work);
    for (unsigned i = 0; i < all->len; i++) {
        LLVMValueRef call = all->pdata[i];
        if (!is_output(call) || is_plain_print(call))
            continue;
        ADD_SITE(work, .value = call,
                 .with = LLVMConstInt(LLVMInt32TypeInContext(work->context), 1, false));
        for (unsigned index = 0; index < LLVMGetNumArgOperands(call); index++) {
            if (is_printable(LLVMGetOperand(call, index)))
                ADD_SITE(work, .value = call, .with = LLVMGetOperand(call, index));
        }
    }
}

static void print_plainly(edit *work, const struct site *site) {
    LLVMPositionBuilderBefore(work->builder, site->value);
    build_print(work, site->with);
    edit_remove(work, site->value, NULL);
}

const struct step step_formats = {"printing one value a call", ONE_SITE, collect_formats,
                                  .apply = print_plainly};

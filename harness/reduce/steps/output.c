// Moves the program's output nearer to the fault, and gives it one form.
#include "harness/reduce/edit/print.h"
#include "harness/reduce/steps/step.h"
#include "ir/instructions.h"

static void add_if_fixed(edit *work, LLVMValueRef value) {
    const struct value_facts *facts = trace_facts(work->run->trace, value);
    if (facts && !facts->ever_poison && !facts->ever_unfixed && is_printable(value) &&
        has_uses(value) && !is_output(value))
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

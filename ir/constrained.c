#include "ir/constrained.h"

#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"

#include <string.h>

enum { MOST_OPERANDS = 3, METADATA_OPERANDS = 2 };

enum trait {
    ROUNDS = 1 << 0,
    CONVERTS = 1 << 1, // It is overloaded on its last operand too.
    SCALAR = 1 << 2,
};

// One without an opcode stands for the intrinsic of its name.
static const struct form {
    const char *name;
    unsigned traits;
    LLVMOpcode opcode;
} forms[] = {
    {"fadd", ROUNDS, LLVMFAdd},
    {"fsub", ROUNDS, LLVMFSub},
    {"fmul", ROUNDS, LLVMFMul},
    {"fdiv", ROUNDS, LLVMFDiv},
    {"frem", ROUNDS, LLVMFRem},
    {"fcmp", 0, LLVMFCmp},
    {"fcmps", 0, LLVMFCmp},
    {"fpext", CONVERTS, LLVMFPExt},
    {"fptosi", CONVERTS, LLVMFPToSI},
    {"fptoui", CONVERTS, LLVMFPToUI},
    {"fptrunc", CONVERTS | ROUNDS, LLVMFPTrunc},
    {"sitofp", CONVERTS | ROUNDS, LLVMSIToFP},
    {"uitofp", CONVERTS | ROUNDS, LLVMUIToFP},
    {"ldexp", CONVERTS | ROUNDS, 0},
    {"powi", ROUNDS, 0},
    {"lrint", CONVERTS | ROUNDS | SCALAR, 0},
    {"llrint", CONVERTS | ROUNDS | SCALAR, 0},
    {"lround", CONVERTS | SCALAR, 0},
    {"llround", CONVERTS | SCALAR, 0},
    {"fma", ROUNDS, 0},
    {"fmuladd", ROUNDS, 0},
    {"sqrt", ROUNDS, 0},
    {"rint", ROUNDS, 0},
    {"nearbyint", ROUNDS, 0},
    {"pow", ROUNDS, 0},
    {"exp", ROUNDS, 0},
    {"exp2", ROUNDS, 0},
    {"log", ROUNDS, 0},
    {"log2", ROUNDS, 0},
    {"log10", ROUNDS, 0},
    {"sin", ROUNDS, 0},
    {"cos", ROUNDS, 0},
    {"tan", ROUNDS, 0},
    {"asin", ROUNDS, 0},
    {"acos", ROUNDS, 0},
    {"atan", ROUNDS, 0},
    {"atan2", ROUNDS, 0},
    {"sinh", ROUNDS, 0},
    {"cosh", ROUNDS, 0},
    {"tanh", ROUNDS, 0},
    {"floor", 0, 0},
    {"ceil", 0, 0},
    {"trunc", 0, 0},
    {"round", 0, 0},
    {"roundeven", 0, 0},
    {"minnum", 0, 0},
    {"maxnum", 0, 0},
    {"minimum", 0, 0},
    {"maximum", 0, 0},
};

// From LLVMRealOEQ on. The two that are constant have no constrained form.
#define NAME(name, predicate) name,
static const char *const predicates[] = {FCMP_PREDICATES(NAME)};

bool ir_is_constrained(LLVMValueRef function) {
    return function && g_str_has_prefix(ir_name(function), CONSTRAINED_PREFIX);
}

// The form whose name follows `prefix` in that of the callee.
static const struct form *form_called(LLVMValueRef call, const char *prefix) {
    LLVMValueRef callee = ir_callee(call);
    if (!callee || !g_str_has_prefix(ir_name(callee), prefix))
        return NULL;
    const char *name = ir_name(callee) + strlen(prefix);
    const size_t length = strcspn(name, ".");
    for (const struct form *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
        if (strncmp(form->name, name, length) == 0 && !form->name[length])
            return form;
    }
    return NULL;
}

static const struct form *form_of_plain(LLVMValueRef instruction) {
    const struct form *called = form_called(instruction, "llvm.");
    if (called) // llvm.fptosi.sat is no fptosi.
        return called->opcode ? NULL : called;
    for (const struct form *form = forms; form->opcode; form++) {
        if (form->opcode == ir_opcode(instruction))
            return form;
    }
    return NULL;
}

bool needs_constraining(LLVMValueRef instruction) {
    return form_of_plain(instruction) != NULL;
}

// Of the operand before the exception behaviour, if that is metadata too.
static char *setting_of(LLVMValueRef call) {
    unsigned length = 0;
    const char *text = LLVMGetMDString(
        LLVMGetOperand(call, LLVMGetNumArgOperands(call) - METADATA_OPERANDS), &length);
    return g_strndup(text, length);
}

char *constrained_rounding(LLVMValueRef call) {
    g_autofree char *setting = setting_of(call);
    return setting && g_str_has_prefix(setting, "round.") ? g_steal_pointer(&setting) : NULL;
}

LLVMRealPredicate constrained_predicate(LLVMValueRef comparison) {
    g_autofree char *setting = setting_of(comparison);
    for (unsigned i = 0; i < G_N_ELEMENTS(predicates); i++) {
        if (g_strcmp0(setting, predicates[i]) == 0)
            return LLVMRealOEQ + i;
    }
    return LLVMRealPredicateFalse;
}

static unsigned read_operands(LLVMValueRef instruction, LLVMValueRef *operands) {
    const unsigned all = ir_is_call(instruction) ? LLVMGetNumArgOperands(instruction)
                                                 : (unsigned)LLVMGetNumOperands(instruction);
    unsigned count = 0;
    for (unsigned i = 0; i < MIN(all, MOST_OPERANDS); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (LLVMGetTypeKind(LLVMTypeOf(operand)) != LLVMMetadataTypeKind)
            operands[count++] = operand;
    }
    return count;
}

static LLVMValueRef word_operand(LLVMValueRef instruction, const char *word) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    return LLVMMetadataAsValue(context, LLVMMDStringInContext2(context, word, strlen(word)));
}

static bool replace(LLVMValueRef instruction, LLVMValueRef replacement) {
    if (LLVMIsAInstruction(replacement))
        ir_take_name(replacement, instruction);
    LLVMReplaceAllUsesWith(instruction, replacement);
    ir_erase(instruction);
    return true;
}

static bool replace_with_call(LLVMValueRef instruction, const char *name, LLVMTypeRef *overloads,
                              unsigned overload_count, LLVMValueRef *operands, unsigned count) {
    LLVMValueRef callee = ir_intrinsic(ir_module_of(instruction), name, overloads, overload_count);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
    return callee && replace(instruction, ir_build_call(builder, callee, operands, count));
}

bool ir_constrain(LLVMValueRef instruction, const struct float_environment *environment) {
    const struct form *form = form_of_plain(instruction);
    if (!form || LLVMIsAInvokeInst(instruction) ||
        (form->traits & SCALAR && LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMVectorTypeKind))
        return false;
    LLVMValueRef operands[MOST_OPERANDS + METADATA_OPERANDS] = {NULL};
    unsigned count = read_operands(instruction, operands);
    LLVMTypeRef overloads[] = {LLVMTypeOf(instruction), LLVMTypeOf(operands[count - 1])};
    if (g_str_equal(form->name, "powi") && ir_scalar_bits(overloads[1]) != 32)
        return false;
    if (form->opcode == LLVMFCmp) {
        const unsigned predicate = LLVMGetFCmpPredicate(instruction) - LLVMRealOEQ;
        if (predicate >= G_N_ELEMENTS(predicates))
            return false;
        operands[count++] = word_operand(instruction, predicates[predicate]);
        overloads[0] = overloads[1];
        form += environment->comparison_signals;
    }
    if (form->traits & ROUNDS)
        operands[count++] = word_operand(instruction, environment->rounding);
    operands[count++] = word_operand(instruction, environment->exceptions);
    g_autofree char *name = g_strconcat(CONSTRAINED_PREFIX, form->name, NULL);
    return replace_with_call(instruction, name, overloads, form->traits & CONVERTS ? 2 : 1,
                             operands, count);
}

bool ir_relax(LLVMValueRef instruction) {
    const struct form *form = form_called(instruction, CONSTRAINED_PREFIX);
    if (!form || LLVMIsAInvokeInst(instruction))
        return false;
    LLVMValueRef operands[MOST_OPERANDS] = {NULL};
    const unsigned count = read_operands(instruction, operands);
    LLVMTypeRef overloads[] = {LLVMTypeOf(instruction), LLVMTypeOf(operands[count - 1])};
    if (!form->opcode) {
        g_autofree char *name = g_strconcat("llvm.", form->name, NULL);
        return replace_with_call(instruction, name, overloads, overloads[0] == overloads[1] ? 1 : 2,
                                 operands, count);
    }
    g_auto(LLVMBuilderRef) builder = ir_builder_before(instruction);
    if (form->opcode == LLVMFCmp)
        return replace(instruction, LLVMBuildFCmp(builder, constrained_predicate(instruction),
                                                  operands[0], operands[1], ""));
    return replace(instruction,
                   count == 1
                       ? LLVMBuildCast(builder, form->opcode, operands[0], overloads[0], "")
                       : LLVMBuildBinOp(builder, form->opcode, operands[0], operands[1], ""));
}

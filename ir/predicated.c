#include "ir/predicated.h"

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/instructions.h"

enum { MOST_OPERANDS = 5, MASK_AND_LENGTH = 2 };

static const struct predicated_form forms[] = {
#define INSTRUCTION(name, opcode) {name, VP_LANEWISE, LLVM##opcode, NULL},
#define INTRINSIC(name) {name, VP_LANEWISE, 0, NULL},
#define REDUCTION(name) {"reduce." name, VP_REDUCE, 0, "vector.reduce." name},
#define OTHER(...) {__VA_ARGS__},
#include "ir/predicated.def"
};

const struct predicated_form *ir_predicated_form(LLVMValueRef function) {
    if (!function || !LLVMGetIntrinsicID(function) || !strstr(ir_name(function), ".vp."))
        return NULL;
    g_autofree char *whole = ir_intrinsic_base_name(function);
    const char *name = strstr(whole, ".vp.");
    for (size_t i = 0; name && i < G_N_ELEMENTS(forms); i++) {
        if (g_str_equal(forms[i].name, name + strlen(".vp.")))
            return &forms[i];
    }
    return NULL;
}

char *predicated_plain_name(const struct predicated_form *form) {
    return g_strconcat("llvm.", form->plain ? form->plain : form->name, NULL);
}

static const struct comparison {
    const char *name;
    unsigned predicate;
} comparisons[] = {
#define NAME(name, predicate) {name, predicate},
    {"eq", LLVMIntEQ},   {"ne", LLVMIntNE},   {"ugt", LLVMIntUGT},  {"uge", LLVMIntUGE},
    {"ult", LLVMIntULT}, {"ule", LLVMIntULE}, {"sgt", LLVMIntSGT},  {"sge", LLVMIntSGE},
    {"slt", LLVMIntSLT}, {"sle", LLVMIntSLE}, FCMP_PREDICATES(NAME)};

// The two kinds share names such as "ult", but no numbers.
unsigned predicated_predicate(LLVMValueRef comparison) {
    const bool is_real = ir_is_float(ir_scalar_type(LLVMTypeOf(LLVMGetOperand(comparison, 0))));
    unsigned length = 0;
    const char *text = LLVMGetMDString(LLVMGetOperand(comparison, 2), &length);
    g_autofree char *name = g_strndup(text, length);
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++) {
        if (g_strcmp0(name, comparisons[i].name) == 0 &&
            is_real == (comparisons[i].predicate < LLVMIntEQ))
            return comparisons[i].predicate;
    }
    return LLVMRealPredicateFalse;
}

// NULL for the two that are constant.
static LLVMValueRef predicate_operand(LLVMValueRef comparison) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(comparison));
    const unsigned predicate = LLVMIsAICmpInst(comparison)
                                   ? (unsigned)LLVMGetICmpPredicate(comparison)
                                   : (unsigned)LLVMGetFCmpPredicate(comparison);
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++) {
        const char *name = comparisons[i].name;
        if (comparisons[i].predicate == predicate)
            return LLVMMetadataAsValue(context,
                                       LLVMMDStringInContext2(context, name, strlen(name)));
    }
    return NULL;
}

static const struct predicated_form *form_of_plain(LLVMValueRef instruction) {
    LLVMValueRef callee = ir_callee(instruction);
    g_autofree char *called =
        callee && LLVMGetIntrinsicID(callee) ? ir_intrinsic_base_name(callee) : NULL;
    for (const struct predicated_form *form = forms; form < forms + G_N_ELEMENTS(forms); form++) {
        g_autofree char *plain = called && !form->opcode ? predicated_plain_name(form) : NULL;
        if (form->kind <= VP_CONTIGUOUS &&
            (plain ? g_str_equal(plain, called) : form->opcode == ir_opcode(instruction)))
            return form;
    }
    return NULL;
}

static bool is_cast(LLVMOpcode opcode) {
    return opcode >= LLVMTrunc && opcode <= LLVMIntToPtr;
}

LLVMTypeRef ir_predicable_type(LLVMValueRef instruction) {
    if (LLVMIsAInvokeInst(instruction) || !LLVMGetNumOperands(instruction))
        return NULL;
    LLVMTypeRef type =
        LLVMTypeOf(LLVMIsALoadInst(instruction) ? instruction
                   : ir_calls(instruction, "llvm.vector.reduce")
                       ? LLVMGetOperand(instruction, LLVMGetNumArgOperands(instruction) - 1)
                       : LLVMGetOperand(instruction, 0));
    return ir_is_vector(type) && form_of_plain(instruction) ? type : NULL;
}

LLVMValueRef ir_build_predicated(LLVMBuilderRef builder, LLVMValueRef instruction,
                                 LLVMValueRef mask, LLVMValueRef length) {
    const struct predicated_form *form = form_of_plain(instruction);
    LLVMTypeRef overloads[] = {ir_predicable_type(instruction), NULL};
    LLVMValueRef operands[MOST_OPERANDS];
    const unsigned given = LLVMGetNumOperands(instruction) - ir_is_call(instruction);
    unsigned count = 0;
    if (form->kind == VP_REDUCE && given == 1)
        operands[count++] = LLVMBuildExtractElement(builder, LLVMGetOperand(instruction, 0),
                                                    LLVMConstNull(LLVMTypeOf(length)), "");
    for (unsigned i = 0; i < given; i++)
        operands[count++] = LLVMGetOperand(instruction, i);
    if (LLVMIsACmpInst(instruction) && !(operands[count++] = predicate_operand(instruction)))
        return NULL;
    if (form->kind == VP_CONTIGUOUS) {
        overloads[1] = LLVMTypeOf(operands[given - 1]);
    } else if (form->kind == VP_SELECT) {
        overloads[0] = LLVMTypeOf(instruction);
    } else if (is_cast(form->opcode) || g_str_has_suffix(form->name, "lrint")) {
        overloads[1] = overloads[0];
        overloads[0] = LLVMTypeOf(instruction);
    }
    if (form->kind != VP_SELECT)
        operands[count++] = mask;
    operands[count++] = length;
    g_autofree char *name = g_strconcat("llvm.vp.", form->name, NULL);
    LLVMValueRef callee =
        ir_intrinsic(ir_module_of(instruction), name, overloads, overloads[1] ? 2 : 1);
    LLVMValueRef call = callee ? ir_build_call(builder, callee, operands, count) : NULL;
    if (call && form->kind == VP_CONTIGUOUS)
        ir_add_attribute(call, given, "align", LLVMGetAlignment(instruction));
    return call;
}

static LLVMValueRef build_plain_call(LLVMBuilderRef builder, LLVMValueRef call,
                                     const struct predicated_form *form, LLVMValueRef *operands) {
    const bool drops_start = form->kind == VP_REDUCE && !g_str_equal(form->name, "reduce.fadd") &&
                             !g_str_equal(form->name, "reduce.fmul");
    LLVMTypeRef overloads[] = {LLVMTypeOf(call), LLVMTypeOf(operands[form->kind == VP_REDUCE])};
    const bool converts = g_str_has_suffix(form->name, "lrint");
    g_autofree char *name = predicated_plain_name(form);
    LLVMValueRef callee =
        ir_intrinsic(ir_module_of(call), name, overloads + !converts, converts ? 2 : 1);
    return ir_build_call(builder, callee, operands + drops_start,
                         LLVMGetNumArgOperands(call) - MASK_AND_LENGTH - drops_start);
}

LLVMValueRef ir_build_unpredicated(LLVMBuilderRef builder, LLVMValueRef call) {
    const struct predicated_form *form = ir_predicated_form(ir_callee(call));
    if (!form || form->kind > VP_CONTIGUOUS)
        return NULL;
    LLVMValueRef in[MOST_OPERANDS] = {NULL}, access;
    for (unsigned i = 0; i < MIN(LLVMGetNumArgOperands(call), MOST_OPERANDS); i++)
        in[i] = LLVMGetOperand(call, i);
    if (!form->opcode)
        return build_plain_call(builder, call, form, in);
    switch (form->opcode) {
    case LLVMLoad:
    case LLVMStore:
        access = form->opcode == LLVMLoad ? LLVMBuildLoad2(builder, LLVMTypeOf(call), in[0], "")
                                          : LLVMBuildStore(builder, in[0], in[1]);
        LLVMSetAlignment(access, 1);
        return access;
    case LLVMSelect:
        return LLVMBuildSelect(builder, in[0], in[1], in[2], "");
    case LLVMICmp:
        return LLVMBuildICmp(builder, predicated_predicate(call), in[0], in[1], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(builder, predicated_predicate(call), in[0], in[1], "");
    case LLVMFNeg:
        return LLVMBuildFNeg(builder, in[0], "");
    default:
        return is_cast(form->opcode)
                   ? LLVMBuildCast(builder, form->opcode, in[0], LLVMTypeOf(call), "")
                   : LLVMBuildBinOp(builder, form->opcode, in[0], in[1], "");
    }
}

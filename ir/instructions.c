#include "ir/instructions.h"

#include "ir/libllvm/capabilities.h"

enum { OPCODE_UNCONDITIONAL_BRANCH = 70, OPCODE_CONDITIONAL_BRANCH = 71 }; // From LLVM 23.

LLVMOpcode ir_opcode(LLVMValueRef value) {
    const unsigned opcode = LLVMGetInstructionOpcode(value);
    if (opcode == OPCODE_UNCONDITIONAL_BRANCH || opcode == OPCODE_CONDITIONAL_BRANCH)
        return LLVMBr;
    return !opcode && LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : opcode;
}

LLVMValueRef ir_branch_condition(LLVMValueRef branch) {
    return LLVMGetNumSuccessors(branch) == 2 ? LLVMGetCondition(branch) : NULL;
}

LLVMValueRef ir_switch_case(LLVMValueRef instruction, unsigned index) {
    return llvm_has(HAS_SWITCH_CASE_ACCESSOR) ? LLVMGetSwitchCaseValue(instruction, index)
                                              : LLVMGetOperand(instruction, 2 * index);
}

// LLVM's flag accessors do not check the opcode.
static unsigned possible_flags(LLVMValueRef value) {
    switch (ir_opcode(value)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMShl:
    case LLVMTrunc:
        return FLAG_NUW | FLAG_NSW;
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMLShr:
    case LLVMAShr:
        return FLAG_EXACT;
    case LLVMOr:
        return FLAG_DISJOINT;
    case LLVMZExt:
    case LLVMUIToFP:
        return FLAG_NNEG;
    case LLVMICmp:
        return llvm_has(HAS_SAMESIGN) ? FLAG_SAMESIGN : 0;
    case LLVMGetElementPtr:
        return FLAG_INBOUNDS | FLAG_NUSW | FLAG_NUW;
    default:
        return 0;
    }
}

// For flags that have no accessor: whether `word` is in the text before the first of `stops`.
static bool text_has_flag(LLVMValueRef value, const char *word, const char *stops) {
    char *text = LLVMPrintValueToString(value);
    text[strcspn(text, stops)] = '\0';
    const bool found = strstr(text, word) != NULL;
    LLVMDisposeMessage(text);
    return found;
}

unsigned ir_flags(LLVMValueRef value) {
    switch (possible_flags(value)) {
    case FLAG_NUW | FLAG_NSW:
        if (LLVMIsAConstantExpr(value))
            return (text_has_flag(value, " nuw ", "(") ? FLAG_NUW : 0) |
                   (text_has_flag(value, " nsw ", "(") ? FLAG_NSW : 0);
        return (LLVMGetNUW(value) ? FLAG_NUW : 0) | (LLVMGetNSW(value) ? FLAG_NSW : 0);
    case FLAG_EXACT:
        return LLVMGetExact(value) ? FLAG_EXACT : 0;
    case FLAG_DISJOINT:
        return LLVMGetIsDisjoint(value) ? FLAG_DISJOINT : 0;
    case FLAG_NNEG:
        return LLVMGetNNeg(value) ? FLAG_NNEG : 0;
    case FLAG_SAMESIGN:
        if (!llvm_has(HAS_SAMESIGN_ACCESSOR))
            return text_has_flag(value, " = icmp samesign ", "") ? FLAG_SAMESIGN : 0;
        return LLVMGetICmpSameSign(value) ? FLAG_SAMESIGN : 0;
    case FLAG_INBOUNDS | FLAG_NUSW | FLAG_NUW: {
        const LLVMGEPNoWrapFlags flags = LLVMGEPGetNoWrapFlags(value);
        return (flags & LLVMGEPFlagInBounds ? FLAG_INBOUNDS : 0) |
               (flags & LLVMGEPFlagNUSW ? FLAG_NUSW : 0) | (flags & LLVMGEPFlagNUW ? FLAG_NUW : 0);
    }
    default:
        return 0;
    }
}

unsigned ir_settable_flags(LLVMValueRef instruction) {
    return possible_flags(instruction) &
           (llvm_has(HAS_SAMESIGN_ACCESSOR) ? ~0U : ~(unsigned)FLAG_SAMESIGN);
}

void ir_set_flags(LLVMValueRef instruction, unsigned flags) {
    switch (ir_settable_flags(instruction)) {
    case FLAG_NUW | FLAG_NSW:
        LLVMSetNUW(instruction, (flags & FLAG_NUW) != 0);
        LLVMSetNSW(instruction, (flags & FLAG_NSW) != 0);
        break;
    case FLAG_EXACT:
        LLVMSetExact(instruction, (flags & FLAG_EXACT) != 0);
        break;
    case FLAG_DISJOINT:
        LLVMSetIsDisjoint(instruction, (flags & FLAG_DISJOINT) != 0);
        break;
    case FLAG_NNEG:
        LLVMSetNNeg(instruction, (flags & FLAG_NNEG) != 0);
        break;
    case FLAG_SAMESIGN:
        LLVMSetICmpSameSign(instruction, (flags & FLAG_SAMESIGN) != 0);
        break;
    case FLAG_INBOUNDS | FLAG_NUSW | FLAG_NUW:
        LLVMGEPSetNoWrapFlags(instruction, (flags & FLAG_INBOUNDS ? LLVMGEPFlagInBounds : 0) |
                                               (flags & FLAG_NUSW ? LLVMGEPFlagNUSW : 0) |
                                               (flags & FLAG_NUW ? LLVMGEPFlagNUW : 0));
        break;
    default:
        break;
    }
}

const char *ir_name(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool ir_is_defined_elsewhere(LLVMValueRef global) {
    return LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage;
}

char *ir_describe(LLVMValueRef value) {
    char *text = LLVMPrintValueToString(value);
    g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
    LLVMDisposeMessage(text);
    for (char **line = lines; *line; line++)
        g_strstrip(*line);
    return g_strjoinv(" ", lines);
}

LLVMValueRef ir_function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMModuleRef ir_module_of(LLVMValueRef instruction) {
    return LLVMGetGlobalParent(ir_function_of(instruction));
}

GPtrArray *ir_all_instructions(LLVMModuleRef module) {
    GPtrArray *instructions = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, module) {
        FOR_EACH_BLOCK(block, function) {
            FOR_EACH_INSTRUCTION(instruction, block) {
                g_ptr_array_add(instructions, instruction);
            }
        }
    }
    return instructions;
}

static LLVMValueRef first_call_using(LLVMValueRef value) {
    FOR_EACH_USE(use, value) {
        if (LLVMIsACallInst(LLVMGetUser(use)))
            return LLVMGetUser(use);
    }
    return NULL;
}

void ir_erase(LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (LLVMGetTypeKind(type) == LLVMTokenTypeKind) {
        for (LLVMValueRef user; (user = first_call_using(instruction)) && user != instruction;)
            ir_erase(user);
    }
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(type));
    LLVMInstructionEraseFromParent(instruction);
}

void ir_move_to(LLVMValueRef instruction, LLVMBuilderRef builder) {
    g_autofree char *name = g_strdup(ir_name(instruction));
    if (LLVMGetInstructionParent(instruction))
        LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilderWithName(builder, instruction, name);
}

void ir_move_before(LLVMValueRef instruction, LLVMValueRef position) {
    if (instruction == position)
        return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(position);
    ir_move_to(instruction, builder);
}

LLVMBuilderRef ir_builder_before(LLVMValueRef position) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(position)));
    LLVMPositionBuilderBefore(builder, position);
    return builder;
}

LLVMBuilderRef ir_builder_at_end(LLVMBasicBlockRef block) {
    LLVMTypeRef label = LLVMTypeOf(LLVMBasicBlockAsValue(block));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(label));
    LLVMPositionBuilderAtEnd(builder, block);
    return builder;
}

void ir_take_name(LLVMValueRef value, LLVMValueRef from) {
    g_autofree char *name = g_strdup(ir_name(from));
    if (!*name)
        return;
    LLVMSetValueName2(from, "", 0);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVoidTypeKind)
        LLVMSetValueName2(value, name, strlen(name));
}

#include "oracles/check/effort.h"

#include "ir/constants.h"

// A weight is about one machine instruction. The usual limit is thousands of times what LLVM needs
// for USUAL_WEIGHT, which leaves room for its quadratic parts.
enum { USUAL_WEIGHT = 5000, MOST_ALLOWANCES = 12, HEAVIEST = 1 << 24, LARGE_SETTING = 1000 };
enum { DATA_BYTES_PER_WEIGHT = 1 << 14 };

// Code for a wide integer grows with the square of its words, and a vector may be taken apart.
static uint64_t weight_of(LLVMTypeRef type) {
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    uint64_t weight = 0;
    if (kind == LLVMIntegerTypeKind) {
        const uint64_t words = (LLVMGetIntTypeWidth(type) + 63) / 64;
        weight = words * words;
    } else if (kind == LLVMStructTypeKind) {
        for (unsigned i = 0; i < ir_element_count(type) && weight < HEAVIEST; i++)
            weight += weight_of(ir_element_type(type, i));
    } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        weight = MIN(ir_element_count(type), HEAVIEST) * weight_of(LLVMGetElementType(type));
    }
    return CLAMP(weight, 1, HEAVIEST);
}

// A raised threshold asks for more inlining or unrolling than LLVM's own limits allow.
static bool lifts_limits(const char *flags) {
    for (const char *at = flags; (at = strchr(at, '=')); at++) {
        if (strtoull(at + 1, NULL, 10) >= LARGE_SETTING)
            return true;
    }
    return false;
}

struct effort effort_to_compile(LLVMModuleRef module, const char *flags) {
    uint64_t weight = 0;
    FOR_EACH_GLOBAL(global, module) {
        // The object file holds every byte, unless all are zeros in a variable.
        LLVMValueRef data = LLVMGetInitializer(global);
        if (data && (LLVMIsGlobalConstant(global) || !LLVMIsNull(data)))
            weight += LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMTypeOf(data)) /
                      DATA_BYTES_PER_WEIGHT;
    }
    FOR_EACH_FUNCTION(function, module) {
        FOR_EACH_BLOCK(block, function) {
            FOR_EACH_INSTRUCTION(instruction, block) {
                uint64_t heaviest = weight_of(LLVMTypeOf(instruction));
                const int operands = LLVMGetNumOperands(instruction);
                for (int i = 0; i < operands; i++) {
                    const uint64_t operand = weight_of(LLVMTypeOf(LLVMGetOperand(instruction, i)));
                    heaviest = MAX(heaviest, operand);
                }
                weight += heaviest + operands / 8;
            }
        }
    }
    return (struct effort){
        .allowances = MIN(1 + weight / USUAL_WEIGHT, MOST_ALLOWANCES),
        .oversized = weight > USUAL_WEIGHT || lifts_limits(flags),
    };
}

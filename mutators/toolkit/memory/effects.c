#include "mutators/toolkit/memory/effects.h"

#include "ir/libllvm/capabilities.h"
#include "mutators/toolkit/toolkit.h"

enum effect { READS = 1 << 0, WRITES = 1 << 1, RETURNS = 1 << 2, CAPTURES = 1 << 3 };
enum { ACCESSES = READS | WRITES, ANYTHING = ACCESSES | RETURNS | CAPTURES };

static bool is_block_operation(LLVMValueRef call) {
    return ir_calls(call, "llvm.memcpy") || ir_calls(call, "llvm.memmove") ||
           ir_calls(call, "llvm.memset");
}

static bool derives_pointer(LLVMValueRef value) {
    return LLVMIsAGetElementPtrInst(value) || LLVMIsASelectInst(value) || LLVMIsAPHINode(value);
}

// What an instruction does with the pointer that is its operand `index`.
static unsigned effect_on(LLVMValueRef user, unsigned index) {
    switch (ir_opcode(user)) {
    case LLVMLoad:
        return LLVMGetVolatile(user) ? ANYTHING : READS;
    case LLVMStore:
        return index == 1 && !LLVMGetVolatile(user) ? WRITES : ANYTHING;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return index == 0 ? ACCESSES : ANYTHING;
    case LLVMRet:
        return RETURNS;
    default:
        if (!is_block_operation(user) || !LLVMIsNull(LLVMGetOperand(user, 3)))
            return ANYTHING;
        return index == 0 ? WRITES : READS;
    }
}

// Adds the pointers that derive from `root` to `seen`, and returns what is done through them.
static unsigned effects_through(LLVMValueRef root, GHashTable *seen) {
    unsigned effects = 0;
    if (!g_hash_table_add(seen, root))
        return 0;
    FOR_EACH_USE(use, root) {
        LLVMValueRef user = LLVMGetUser(use);
        unsigned index = 0;
        while (LLVMGetOperandUse(user, index) != use)
            index++;
        effects |= derives_pointer(user) ? effects_through(user, seen) : effect_on(user, index);
    }
    return effects;
}

static void add_from_text(mutation *m, LLVMValueRef function, unsigned index, const char *text) {
    ir_attach_attribute(function, index, ir_attribute_from_text(m->context, text));
}

static void promise_of_parameter(mutation *m, LLVMValueRef function, unsigned index,
                                 unsigned effects) {
    static const char *const limits[] = {"readnone", "readonly", "writeonly"};
    bool is_limited =
        ir_attribute(function, index, "writable") || ir_attribute(function, index, "initializes");
    for (unsigned i = 0; i < G_N_ELEMENTS(limits); i++)
        is_limited |= ir_attribute(function, index, limits[i]) != NULL;
    if ((effects & ACCESSES) != ACCESSES && !is_limited && rng_percent(m->rng, 80))
        ir_add_attribute(function, index, limits[effects & ACCESSES], 0);
    if (effects & CAPTURES || rng_percent(m->rng, 15))
        return;
    if (llvm_has(HAS_CAPTURES))
        add_from_text(m, function, index,
                      effects & RETURNS ? "captures(ret: address, provenance)" : "captures(none)");
    else if (!(effects & RETURNS))
        ir_add_attribute(function, index, "nocapture", 0);
}

// What the body does to memory that is not the frame's nor among `passed`.
static unsigned other_effects(LLVMValueRef function, GHashTable *passed) {
    unsigned effects = 0;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            LLVMValueRef callee = ir_callee(instruction);
            bool is_call = ir_is_call(instruction);
            if (is_call && !(callee && LLVMGetIntrinsicID(callee)))
                return ANYTHING;
            if (derives_pointer(instruction) || ir_calls(instruction, "llvm.lifetime"))
                continue;
            for (int i = 0; i < LLVMGetNumOperands(instruction) - is_call; i++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, i);
                if (LLVMGetTypeKind(LLVMTypeOf(operand)) != LLVMPointerTypeKind)
                    continue;
                unsigned effect = effect_on(instruction, i);
                if (effect == ANYTHING)
                    return ANYTHING;
                if (!LLVMIsAAllocaInst(operand) && !g_hash_table_contains(passed, operand))
                    effects |= effect;
            }
        }
    }
    return effects;
}

bool promise_effects(mutation *m, LLVMValueRef function) {
    static const char *const accesses[] = {"none", "read", "write", "readwrite"};
    g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
    unsigned through_arguments = 0;
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMValueRef parameter = LLVMGetParam(function, i);
        if (LLVMTypeOf(parameter) != pointer_type(m))
            continue;
        g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
        unsigned effects = effects_through(parameter, own);
        effects_through(parameter, passed);
        promise_of_parameter(m, function, i + 1, effects);
        through_arguments |= ir_attribute(function, i + 1, "writable") ? ACCESSES : effects;
    }
    unsigned others = other_effects(function, passed);
    if (others == ANYTHING || rng_percent(m->rng, 20))
        return g_hash_table_size(passed) > 0;
    g_autofree char *text = g_strdup_printf("memory(%s, argmem: %s)", accesses[others & ACCESSES],
                                            accesses[(through_arguments | others) & ACCESSES]);
    add_from_text(m, function, FUNCTION_INDEX, text);
    ir_add_attribute(function, FUNCTION_INDEX, "nounwind", 0);
    if (rng_percent(m->rng, 70))
        ir_add_attribute(function, FUNCTION_INDEX, "willreturn", 0);
    return true;
}

#include "mutators/toolkit/trace_map.h"

#include "mutators/toolkit/toolkit.h"

#include <string.h>

struct trace_map {
    const struct trace *trace;
    GHashTable *originals; // From a value of the copy.
};

static void name_if_unnamed(LLVMValueRef value, const char *name) {
    if (!*ir_name(value))
        LLVMSetValueName2(value, name, strlen(name));
}

void name_everything(LLVMModuleRef module) {
    FOR_EACH_FUNCTION(function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        for (LLVMValueRef it = LLVMGetFirstParam(function); it; it = LLVMGetNextParam(it))
            name_if_unnamed(it, "a");
        FOR_EACH_BLOCK(block, function) {
            name_if_unnamed(LLVMBasicBlockAsValue(block), "b");
            FOR_EACH_INSTRUCTION(instruction, block) {
                if (LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind)
                    name_if_unnamed(instruction, "v");
            }
        }
    }
}

static void pair_bodies(GHashTable *originals, LLVMValueRef original, LLVMValueRef copy) {
    for (unsigned i = 0; i < LLVMCountParams(copy); i++)
        g_hash_table_insert(originals, LLVMGetParam(copy, i), LLVMGetParam(original, i));
    LLVMBasicBlockRef old_block = LLVMGetFirstBasicBlock(original);
    FOR_EACH_BLOCK(block, copy) {
        g_hash_table_insert(originals, LLVMBasicBlockAsValue(block),
                            LLVMBasicBlockAsValue(old_block));
        LLVMValueRef old = LLVMGetFirstInstruction(old_block);
        FOR_EACH_INSTRUCTION(instruction, block) {
            g_hash_table_insert(originals, instruction, old);
            old = LLVMGetNextInstruction(old);
        }
        old_block = LLVMGetNextBasicBlock(old_block);
    }
}

struct trace_map *trace_map_new(LLVMModuleRef original, const struct trace *trace,
                                LLVMModuleRef copy) {
    struct trace_map *map = g_new(struct trace_map, 1);
    *map = (struct trace_map){trace, g_hash_table_new(NULL, NULL)};
    LLVMValueRef old = LLVMGetFirstFunction(original);
    FOR_EACH_FUNCTION(function, copy) {
        if (!LLVMIsDeclaration(function))
            pair_bodies(map->originals, old, function);
        old = LLVMGetNextFunction(old);
    }
    return map;
}

void trace_map_free(struct trace_map *map) {
    g_hash_table_unref(map->originals);
    g_free(map);
}

static LLVMValueRef original_of(const mutation *m, LLVMValueRef value) {
    LLVMValueRef original = g_hash_table_lookup(m->traced->originals, value);
    bool same = original && ir_opcode(original) == ir_opcode(value) &&
                LLVMTypeOf(original) == LLVMTypeOf(value) &&
                strcmp(ir_name(original), ir_name(value)) == 0;
    return same ? original : NULL;
}

static LLVMValueRef traced(const mutation *m, LLVMValueRef value) {
    return m->traced->trace ? original_of(m, value) : NULL;
}

bool is_inherited(const mutation *m, LLVMValueRef value) {
    return original_of(m, value) != NULL;
}

const struct value_facts *facts_of(const mutation *m, LLVMValueRef value) {
    LLVMValueRef original = traced(m, value);
    return original ? trace_facts(m->traced->trace, original) : NULL;
}

uint64_t times_entered(const mutation *m, LLVMBasicBlockRef block) {
    LLVMValueRef original = traced(m, LLVMBasicBlockAsValue(block));
    return original ? trace_block_count(m->traced->trace, LLVMValueAsBasicBlock(original)) : 0;
}

uint64_t times_taken(const mutation *m, LLVMValueRef terminator, unsigned successor) {
    LLVMValueRef original = traced(m, terminator);
    if (!original || successor >= LLVMGetNumSuccessors(original))
        return 0;
    return trace_edge_count(m->traced->trace, original, successor);
}

bool was_defined(const mutation *m, LLVMValueRef value) {
    const struct value_facts *facts = facts_of(m, value);
    return facts && facts->count > 0 && !facts->ever_poison && !facts->ever_unfixed;
}

LLVMValueRef first_value(const mutation *m, LLVMValueRef value) {
    LLVMValueRef original = traced(m, value);
    if (!original || !is_plain_data(LLVMTypeOf(value)))
        return NULL;
    return trace_constant(m->traced->trace, original);
}

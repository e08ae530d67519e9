// Sorts metadata into three kinds: promises that the interpreter checks, hints that change no
// result, and the rest, which is stripped so that LLVM cannot rely on it.
#include "ir/calls.h"
#include "ir/constants.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "ir/libllvm/capabilities.h"
#include "oracles/interpreter/machine/library.h"

static const struct {
    const char *name;
    unsigned promise; // enum value_promise
} kept[] = {
    {"noundef", PROMISE_NOUNDEF},
    {"nonnull", PROMISE_NONNULL},
    {"align", PROMISE_ALIGN},
    {"dereferenceable", PROMISE_DEREFERENCEABLE},
    {"dereferenceable_or_null", PROMISE_DEREFERENCEABLE_OR_NULL},
    {"range", PROMISE_RANGE},
    {"nofpclass", PROMISE_NOFPCLASS},
    {"invariant.load", 0},
    {"dbg", 0},
    {"prof", 0},
    {"unpredictable", 0},
    {"nontemporal", 0},
    {"llvm.loop", 0}, // Its promise of parallel accesses goes with their access groups.
    {"make.implicit", 0},
    {"irr_loop", 0},
    {"annotation", 0},
    {"DIAssignID", 0},
};

static unsigned kind_of(LLVMContextRef context, const char *name) {
    return LLVMGetMDKindIDInContext(context, name, strlen(name));
}

// Whether vm_read_metadata is asked about such an instruction, and the answer heeded.
static bool is_read(LLVMValueRef instruction, unsigned row) {
    if (kept[row].promise)
        return LLVMIsALoadInst(instruction) || ir_is_call(instruction) ||
               LLVMIsAIntToPtrInst(instruction);
    return LLVMIsALoadInst(instruction) || !g_str_equal(kept[row].name, "invariant.load");
}

// In spite of its name, the function that lists the metadata includes !dbg.
static void strip_instruction(LLVMValueRef instruction, const unsigned *kept_kinds) {
    size_t count;
    LLVMValueMetadataEntry *entries =
        LLVMInstructionGetAllMetadataOtherThanDebugLoc(instruction, &count);
    for (unsigned i = 0; i < count; i++) {
        const unsigned kind = LLVMValueMetadataEntriesGetKind(entries, i);
        bool is_kept = false;
        for (unsigned k = 0; k < G_N_ELEMENTS(kept); k++)
            is_kept |= kind == kept_kinds[k] && is_read(instruction, k);
        if (!is_kept)
            LLVMSetMetadata(instruction, kind, NULL);
    }
    LLVMDisposeValueMetadataEntries(entries);
}

// Of a function or a variable. llvm.type.test reads !type.
static void strip_global(LLVMValueRef global) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(global));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        const unsigned kind = LLVMValueMetadataEntriesGetKind(entries, i);
        if (kind != kind_of(context, "dbg") && kind != kind_of(context, "prof") &&
            kind != kind_of(context, "type"))
            LLVMGlobalEraseMetadata(global, kind);
    }
    LLVMDisposeValueMetadataEntries(entries);
}

// LLVM's C interface does not show `inrange`, but an expression that is built again lacks it.
static void strip_inrange(LLVMValueRef pointer) {
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    FOR_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(user) && LLVMGetConstOpcode(user) == LLVMGetElementPtr &&
            LLVMGetOperandUse(user, 0) == use)
            g_ptr_array_add(users, user);
    }
    for (unsigned i = 0; i < users->len; i++) {
        LLVMValueRef gep = users->pdata[i];
        strip_inrange(gep);
        const unsigned count = LLVMGetNumOperands(gep) - 1;
        g_autofree LLVMValueRef *indices = g_new(LLVMValueRef, count);
        for (unsigned k = 0; k < count; k++)
            indices[k] = LLVMGetOperand(gep, k + 1);
        LLVMValueRef plain = LLVMConstGEPWithNoWrapFlags(
            LLVMGetGEPSourceElementType(gep), pointer, indices, count, LLVMGEPGetNoWrapFlags(gep));
        if (plain != gep)
            LLVMReplaceAllUsesWith(gep, plain);
    }
}

static bool may_force_vectorizing(LLVMValueRef loop) {
    const unsigned count = LLVMGetMDNodeNumOperands(loop);
    g_autofree LLVMValueRef *properties = g_new(LLVMValueRef, count);
    LLVMGetMDNodeOperands(loop, properties);
    for (unsigned i = 0; i < count; i++) {
        const unsigned size =
            LLVMIsAMDNode(properties[i]) ? LLVMGetMDNodeNumOperands(properties[i]) : 0;
        g_autofree LLVMValueRef *parts = g_new(LLVMValueRef, size);
        if (size)
            LLVMGetMDNodeOperands(properties[i], parts);
        unsigned length;
        const char *name = size && parts[0] ? LLVMGetMDString(parts[0], &length) : NULL;
        if (name &&
            (g_strstr_len(name, length, ".vectorize.") || g_strstr_len(name, length, ".followup")))
            return true;
    }
    return false;
}

// A request to vectorize also lets LLVM reorder the loop's floating-point sums and products.
static void strip_forced_vectorizing(LLVMModuleRef module) {
    const unsigned kind = kind_of(LLVMGetModuleContext(module), "llvm.loop");
    g_autoptr(GPtrArray) latches = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, module) {
        FOR_EACH_BLOCK(block, function) {
            LLVMValueRef latch = LLVMGetBasicBlockTerminator(block);
            LLVMValueRef loop = latch ? LLVMGetMetadata(latch, kind) : NULL;
            if (loop && may_force_vectorizing(loop))
                g_ptr_array_add(latches, latch);
        }
    }
    if (!latches->len)
        return;
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    bool has_floats = false;
    for (unsigned i = 0; i < instructions->len; i++)
        has_floats |= ir_is_float(ir_scalar_type(LLVMTypeOf(instructions->pdata[i])));
    for (unsigned i = 0; has_floats && i < latches->len; i++)
        LLVMSetMetadata(latches->pdata[i], kind, NULL);
}

void strip_unmodelled_metadata(LLVMModuleRef module) {
    strip_forced_vectorizing(module);
    FOR_EACH_GLOBAL(global, module) {
        strip_inrange(global);
        strip_global(global);
    }
    unsigned kept_kinds[G_N_ELEMENTS(kept)];
    for (unsigned i = 0; i < G_N_ELEMENTS(kept); i++)
        kept_kinds[i] = kind_of(LLVMGetModuleContext(module), kept[i].name);
    FOR_EACH_FUNCTION(function, module) {
        // Such a body promises to do what the library's function does, which is the one that runs.
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage &&
            vm_find_external(function))
            function_delete_body(function);
        strip_global(function);
        FOR_EACH_BLOCK(block, function) {
            FOR_EACH_INSTRUCTION(instruction, block) {
                if (LLVMHasMetadata(instruction))
                    strip_instruction(instruction, kept_kinds);
            }
        }
    }
}

static void read_ranges(struct machine *vm, LLVMValueRef *bounds, unsigned count,
                        struct value_promises *out) {
    const unsigned words = vm_type_of(vm, bounds[0])->words;
    cell *cells = VM_NEW(vm, cell, count * words);
    uint64_t *bits = VM_NEW(vm, uint64_t, words);
    for (unsigned i = 0; i < count; i++) {
        ir_constant_bits(bounds[i], bits);
        for (unsigned word = 0; word < words; word++)
            cells[i * words + word].bits = bits[word];
    }
    out->further_range = out->ranges;
    out->ranges = cells;
    out->range_count = count / 2;
}

static void read_node(struct machine *vm, LLVMValueRef node, unsigned promise,
                      struct value_promises *out) {
    out->promises |= promise;
    if (promise == PROMISE_NOUNDEF || promise == PROMISE_NONNULL)
        return;
    const unsigned count = LLVMGetMDNodeNumOperands(node);
    LLVMValueRef *operands = VM_NEW(vm, LLVMValueRef, count);
    LLVMGetMDNodeOperands(node, operands);
    if (promise == PROMISE_RANGE) {
        read_ranges(vm, operands, count, out);
        return;
    }
    // What a call's attributes promise holds as well.
    const uint64_t number = LLVMConstIntGetZExtValue(operands[0]);
    if (promise == PROMISE_ALIGN)
        out->alignment = MAX(out->alignment, number);
    else if (promise == PROMISE_DEREFERENCEABLE)
        out->dereferenceable = MAX(out->dereferenceable, number);
    else if (promise == PROMISE_DEREFERENCEABLE_OR_NULL)
        out->dereferenceable_or_null = MAX(out->dereferenceable_or_null, number);
    else
        out->excluded_classes |= number;
}

bool vm_read_metadata(struct machine *vm, LLVMValueRef instruction, struct value_promises *out) {
    if (!LLVMHasMetadata(instruction))
        return false;
    for (unsigned i = 0; kept[i].promise; i++) {
        LLVMValueRef node = LLVMGetMetadata(instruction, kind_of(vm->context, kept[i].name));
        // The verifier checks the shape of !nofpclass only where LLVM knows it.
        if (node && (kept[i].promise != PROMISE_NOFPCLASS || llvm_has(HAS_NOFPCLASS_METADATA)))
            read_node(vm, node, kept[i].promise, out);
    }
    return LLVMGetMetadata(instruction, kind_of(vm->context, "invariant.load"));
}

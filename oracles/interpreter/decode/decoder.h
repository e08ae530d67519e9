// Translates a function into the ops of machine/code.h. An instruction that is not modelled becomes
// an op that ends the run as unsupported, so it matters only if it runs.
#pragma once

#include "oracles/interpreter/machine/machine.h"

struct decoder {
    struct machine *vm;
    struct function *function;
    GArray *ops, *constants, *references;
    GHashTable *slots, *blocks, *statepoints;
    GHashTable *wide_phis; // From a phi to a table of its values by block.
    GPtrArray *bundles;    // Those that were read, to be freed.
    uint64_t register_cells;

    // Of the instruction in hand.
    struct block *block;
    uint32_t origin;
    const char *unsupported;
};

// decoder.c
struct decoder *vm_fresh_decoder(struct machine *vm);
// A copy that lasts as long as the machine.
void *decode_keep(struct machine *vm, const void *items, size_t size);
void decode_refuse(struct decoder *d, const char *what);
const struct type *decode_type(struct decoder *d, LLVMValueRef value);
slot decode_register(struct decoder *d, const struct type *type);
slot decode_slot(struct decoder *d, LLVMValueRef value);
struct operand decode_operand(struct decoder *d, LLVMValueRef value);
// An op with the instruction's result and its first `count` operands.
struct op decode_start(struct decoder *d, LLVMValueRef instruction, unsigned count);
void decode_emit(struct decoder *d, struct op op);
// Holds a value to promises, in a copy at `to`.
void decode_enforce(struct decoder *d, const struct value_promises *promises, struct operand value,
                    slot to);
struct destinations *decode_edges(struct decoder *d, LLVMValueRef terminator);
void decode_trace(struct decoder *d, LLVMValueRef value);

// constants.c
slot decode_constant(struct decoder *d, LLVMValueRef constant);
slot decode_number(struct decoder *d, uint64_t number);

static inline cell *constant_cells(const struct decoder *d, slot where) {
    return (cell *)(d->constants->data + (where - 1));
}

// instructions.c
void decode_instruction(struct decoder *d, LLVMValueRef instruction);
// Completes the op of an instruction or constant expression that only computes a value.
void decode_computation(struct decoder *d, LLVMValueRef value, struct op *op);
void decode_opcode(LLVMOpcode opcode, struct op *op); // Only its handler and code.
void decode_integer_shortcut(struct op *op);
unsigned decode_fast_math(const struct decoder *d, LLVMValueRef instruction);
// Applies an instruction's fast-math flags after an op that does not heed them itself.
void decode_flags_of_result(struct decoder *d, LLVMValueRef instruction);

// calls.c
void decode_call(struct decoder *d, LLVMValueRef call);
// Gives a site `count` arguments from the operand `first` on, its promises and its deopt state.
void decode_site_operands(struct decoder *d, LLVMValueRef call, unsigned first, unsigned count,
                          struct call_site *site);
void decode_projection(struct decoder *d, LLVMValueRef projection);
const char *decode_bundle_tag(struct decoder *d, LLVMOperandBundleRef bundle);

// assembly.c
void decode_assembly(struct decoder *d, LLVMValueRef call);

// managed.c
bool is_managed_call(LLVMValueRef call);
void decode_managed_call(struct decoder *d, LLVMValueRef call, struct edge *unwind);

// intrinsics.c
void decode_intrinsic(struct decoder *d, LLVMValueRef call, struct function *callee);
// Gives the op the handler, code and flags of the intrinsic with this name.
void decode_plain_intrinsic(struct decoder *d, const char *name, struct op *op);
// An argument of the intrinsic that `op` was started for, once it has been held to its promises.
struct operand decode_intrinsic_argument(struct decoder *d, LLVMValueRef call, const struct op *op,
                                         unsigned position);

// x86.c and predicated.c: each completes the op of an intrinsic, and may emit others before it.
void decode_x86(struct decoder *d, LLVMValueRef site, struct op *op);
void decode_predicated(struct decoder *d, LLVMValueRef call, struct op *op);

// libc/library.c
void decode_external(struct decoder *d);

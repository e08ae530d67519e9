#include "oracles/interpreter/decode/decoder.h"

#include "ir/cfg.h"
#include "ir/instructions.h"
#include "oracles/interpreter/machine/recording.h"
#include "oracles/interpreter/ops/ops.h"

enum { REGISTER_CELL_LIMIT = 1 << 26 }; // Their offsets must fit a slot.
enum { MOST_SCANNED_ENTRIES = 32 };     // Of a phi.

struct decoder *vm_fresh_decoder(struct machine *vm) {
    struct decoder *d = vm->decoder;
    if (!d) {
        d = vm->decoder = g_new(struct decoder, 1);
        *d = (struct decoder){
            .vm = vm,
            .ops = g_array_sized_new(false, false, sizeof(struct op), 64),
            .constants = g_array_sized_new(false, true, sizeof(cell), 64),
            .references = g_array_new(false, false, sizeof(struct reference_slot)),
            .slots = g_hash_table_new(NULL, NULL),
            .blocks = g_hash_table_new(NULL, NULL),
            .statepoints = g_hash_table_new(NULL, NULL),
            .wide_phis =
                g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref),
            .bundles = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        };
    }
    g_array_set_size(d->ops, 0);
    g_array_set_size(d->constants, 0);
    g_array_set_size(d->references, 0);
    g_hash_table_remove_all(d->slots);
    g_hash_table_remove_all(d->blocks);
    g_hash_table_remove_all(d->statepoints);
    g_hash_table_remove_all(d->wide_phis);
    d->function = NULL;
    d->register_cells = 0;
    d->origin = 0;
    d->unsupported = NULL;
    return d;
}

void vm_free_decoder(struct decoder *d) {
    if (!d)
        return;
    g_array_unref(d->ops);
    g_array_unref(d->constants);
    g_array_unref(d->references);
    g_hash_table_unref(d->slots);
    g_hash_table_unref(d->blocks);
    g_hash_table_unref(d->statepoints);
    g_hash_table_unref(d->wide_phis);
    g_ptr_array_unref(d->bundles);
    g_free(d);
}

void decode_refuse(struct decoder *d, const char *what) {
    if (!d->unsupported)
        d->unsupported = what;
}

// A type that is not modelled stands as void, which takes no cells.
const struct type *decode_type(struct decoder *d, LLVMValueRef value) {
    const struct type *type = vm_type_of(d->vm, value);
    if (type->is_modelled)
        return type;
    char *text = LLVMPrintTypeToString(type->llvm);
    decode_refuse(d, vm_format(d->vm, "a value of type %.80s", text));
    LLVMDisposeMessage(text);
    return vm_type(d->vm, LLVMVoidTypeInContext(d->vm->context));
}

slot decode_register(struct decoder *d, const struct type *type) {
    const slot where = d->register_cells * sizeof(cell);
    d->register_cells += type->is_modelled ? type->cells : 0;
    if (d->register_cells > REGISTER_CELL_LIMIT)
        vm_stop(d->vm, VERDICT_TOO_LONG, "the values of @%s are too large",
                ir_name(d->function->llvm));
    return where;
}

slot decode_slot(struct decoder *d, LLVMValueRef value) {
    void *where;
    if (g_hash_table_lookup_extended(d->slots, value, NULL, &where))
        return GPOINTER_TO_UINT(where);
    return decode_constant(d, value);
}

struct operand decode_operand(struct decoder *d, LLVMValueRef value) {
    const slot where = decode_slot(d, value);
    return (struct operand){where, decode_type(d, value)};
}

struct op decode_start(struct decoder *d, LLVMValueRef instruction, unsigned count) {
    struct op op = {.type = decode_type(d, instruction)};
    if (op.type->cells && !LLVMIsAConstant(instruction))
        op.result = decode_slot(d, instruction);
    for (unsigned i = 0; i < MIN(count, OP_OPERANDS); i++) {
        const struct operand operand = decode_operand(d, LLVMGetOperand(instruction, i));
        op.in[i] = operand.slot;
        if (i < 2)
            *(i ? &op.with : &op.from) = operand.type;
    }
    return op;
}

void decode_emit(struct decoder *d, struct op op) {
    op.origin = d->origin;
    g_array_append_val(d->ops, op);
    d->block->cost += (op.type ? op.type->cells / 2 : 0) + (op.from ? op.from->cells / 2 : 0);
}

void decode_enforce(struct decoder *d, const struct value_promises *promises, struct operand value,
                    slot to) {
    struct value_promises *copy = VM_NEW(d->vm, struct value_promises, 1);
    *copy = *promises;
    decode_emit(d, (struct op){.run = op_enforce,
                               .result = to,
                               .in = {value.slot},
                               .type = value.type,
                               .detail = copy});
}

void decode_trace(struct decoder *d, LLVMValueRef value) {
    if (!d->vm->trace || !vm_type_of(d->vm, value)->is_modelled)
        return;
    decode_emit(d, (struct op){.run = op_trace,
                               .in = {decode_slot(d, value)},
                               .detail = trace_record_of(d->vm, value)});
}

// To scan a wide phi for each of its edges would take quadratic time.
static LLVMValueRef incoming_value(struct decoder *d, LLVMValueRef phi) {
    const unsigned count = LLVMCountIncoming(phi);
    if (count <= MOST_SCANNED_ENTRIES)
        return ir_phi_value(phi, d->block->llvm);
    GHashTable *by_block = g_hash_table_lookup(d->wide_phis, phi);
    if (!by_block) {
        by_block = g_hash_table_new(NULL, NULL);
        for (unsigned i = 0; i < count; i++)
            g_hash_table_insert(by_block, LLVMGetIncomingBlock(phi, i),
                                LLVMGetIncomingValue(phi, i));
        g_hash_table_insert(d->wide_phis, phi, by_block);
    }
    return g_hash_table_lookup(by_block, d->block->llvm);
}

static void decode_moves(struct decoder *d, struct edge *edge) {
    LLVMValueRef first = LLVMGetFirstInstruction(edge->target->llvm);
    for (LLVMValueRef phi = first; LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
        edge->move_count++;
    edge->moves = VM_NEW(d->vm, struct move, edge->move_count);
    edge->is_simple = true;
    LLVMValueRef phi = first;
    for (unsigned i = 0; i < edge->move_count; i++, phi = LLVMGetNextInstruction(phi)) {
        const struct operand from = decode_operand(d, incoming_value(d, phi));
        edge->moves[i] = (struct move){decode_slot(d, phi), from.slot, from.type->cells};
        // A block's phis have consecutive registers.
        const bool is_overwritten =
            !(from.slot & 1) && from.slot >= edge->moves[0].to && from.slot < edge->moves[i].to;
        edge->is_simple &= from.type->cells == 1 && !is_overwritten;
    }
}

struct destinations *decode_edges(struct decoder *d, LLVMValueRef terminator) {
    const unsigned count = LLVMGetNumSuccessors(terminator);
    struct edge *edges = VM_NEW(d->vm, struct edge, count);
    for (unsigned i = 0; i < count; i++) {
        edges[i].target = g_hash_table_lookup(d->blocks, LLVMGetSuccessor(terminator, i));
        decode_moves(d, &edges[i]);
    }
    struct destinations *to = VM_NEW(d->vm, struct destinations, 1);
    *to = (struct destinations){count, edges};
    if (d->vm->trace)
        trace_add_edges(d->vm->trace, terminator, to);
    return to;
}

static bool derives_its_value(LLVMValueRef value) {
    const LLVMOpcode opcode = ir_opcode(value);
    return opcode == LLVMGetElementPtr || opcode == LLVMPHI || opcode == LLVMSelect ||
           opcode == LLVMBitCast || opcode == LLVMFreeze || opcode == LLVMExtractElement ||
           opcode == LLVMInsertElement || opcode == LLVMShuffleVector;
}

static void note_references(struct decoder *d, const struct type *type, slot where, bool is_base) {
    if (!type->holds_reference)
        return;
    for (uint64_t i = 0; i < type->count; i++) {
        const struct field field = field_of(type, i);
        note_references(d, field.type, where + field.cell * sizeof(cell), is_base);
    }
    for (unsigned lane = 0; lane < type->lanes; lane++) {
        const struct reference_slot reference = {where + lane * sizeof(cell), is_base};
        g_array_append_val(d->references, reference);
    }
}

static void give_register(struct decoder *d, LLVMValueRef value) {
    const struct type *type = vm_type_of(d->vm, value);
    const slot where = decode_register(d, type);
    if (type->cells)
        g_hash_table_insert(d->slots, value, GUINT_TO_POINTER(where));
    if (d->function->follows_references && type->is_modelled)
        note_references(d, type, where, !derives_its_value(value));
}

static void give_registers(struct decoder *d) {
    struct block *block = d->function->blocks;
    FOR_EACH_BLOCK(llvm, d->function->llvm) {
        block->llvm = llvm;
        g_hash_table_insert(d->blocks, llvm, block);
        if (d->vm->trace)
            trace_add_block(d->vm->trace, block);
        block->first_register = d->register_cells * sizeof(cell);
        FOR_EACH_INSTRUCTION(instruction, llvm) {
            give_register(d, instruction);
        }
        block->end_register = d->register_cells * sizeof(cell);
        block++;
    }
}

static void decode_block(struct decoder *d) {
    FOR_EACH_INSTRUCTION(instruction, d->block->llvm) {
        const unsigned first_op = d->ops->len;
        d->origin = d->vm->instructions->len;
        g_ptr_array_add(d->vm->instructions, instruction);
        d->unsupported = NULL;
        d->block->cost++;
        decode_instruction(d, instruction);
        if (d->unsupported) {
            g_array_set_size(d->ops, first_op);
            decode_emit(d, (struct op){.run = op_unsupported, .detail = (void *)d->unsupported});
        }
    }
}

void *decode_keep(struct machine *vm, const void *items, size_t size) {
    return size ? memcpy(vm_allocate(vm, size), items, size) : vm_allocate(vm, 0);
}

static void *keep(struct machine *vm, GArray *array) {
    return decode_keep(vm, array->data, (size_t)array->len * g_array_get_element_size(array));
}

void vm_decode(struct machine *vm, struct function *function) {
    struct decoder *d = vm_fresh_decoder(vm);
    d->function = function;
    const unsigned block_count = function->external ? 1 : LLVMCountBasicBlocks(function->llvm);
    d->block = function->blocks = VM_NEW(vm, struct block, block_count);
    unsigned *first_ops = VM_NEW(vm, unsigned, block_count + 1);
    for (unsigned i = 0; i < function->parameter_count; i++)
        give_register(d, LLVMGetParam(function->llvm, i));
    function->parameter_cells = d->register_cells;
    if (function->external) {
        decode_external(d);
    } else {
        give_registers(d);
        for (unsigned i = 0; i < function->parameter_count; i++)
            decode_trace(d, LLVMGetParam(function->llvm, i));
        for (unsigned i = 0; i < block_count; i++) {
            d->block = &function->blocks[i];
            decode_block(d);
            first_ops[i + 1] = d->ops->len;
        }
    }
    const struct op *ops = keep(vm, d->ops);
    for (unsigned i = 0; i < block_count; i++)
        function->blocks[i].first = ops + first_ops[i];
    function->block_count = block_count;
    function->op_count = d->ops->len;
    function->constants = keep(vm, d->constants);
    function->references = keep(vm, d->references);
    function->reference_count = d->references->len;
    function->register_cells = d->register_cells;
    function->is_decoded = true;
}

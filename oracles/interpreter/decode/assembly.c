// Decodes a call, an invoke or a callbr of inline assembly.
#include "oracles/interpreter/assembly/assembly.h"

#include "ir/calls.h"
#include "oracles/interpreter/decode/decoder.h"

enum { REGISTER_BYTES = 16 };

static void read_statement(struct machine *vm, LLVMValueRef call, asm_statement *out) {
    g_autoptr(asm_statement) read = asm_read(call);
    *out = *read;
    out->operands = decode_keep(vm, read->operands, read->operand_count * sizeof *read->operands);
    out->locations =
        decode_keep(vm, read->locations, read->location_count * sizeof *read->locations);
    out->instructions =
        decode_keep(vm, read->instructions, read->instruction_count * sizeof *read->instructions);
}

// Whether an instruction can see the value of an argument, as against what it points to.
static bool is_seen(const asm_statement *statement, const struct asm_operand *operand) {
    for (unsigned i = 0; i < statement->instruction_count; i++) {
        const struct asm_instruction *instruction = &statement->instructions[i];
        if (operand->is_indirect ? instruction->form->operation == ASM_LOAD_ADDRESS
                                 : instruction->count)
            return true;
    }
    return false;
}

// The promises about a pointer argument that the statement cannot break.
static unsigned kept_promises(const asm_statement *statement, const struct asm_operand *operand) {
    unsigned kept = ARG_NO_FREE;
    if (!statement->writes_memory)
        kept |= ARG_NO_WRITE |
                (statement->reads_memory ? 0 : ARG_NO_READ | ARG_WRITEONLY | ARG_NOALIAS);
    if (is_seen(statement, operand))
        return kept;
    if (operand->is_indirect || statement->locations[operand->location].output == ASM_NONE)
        return kept | ARG_KEEPS_NOTHING | ARG_RETURNS_NOTHING;
    return kept | (statement->writes_memory ? 0 : ARG_KEEPS_NOTHING);
}

static slot decode_argument(struct decoder *d, LLVMValueRef call, const asm_statement *statement,
                            const struct asm_operand *operand, const struct call_promises *site) {
    const struct value_promises *promises = &site->parameters[operand->position];
    if (promises->of_pointer & ~kept_promises(statement, operand) ||
        promises->abi & ~ABI_EXTENSIONS || promises->promises & PROMISE_RETURNED)
        decode_refuse(d, "this promise about an operand of inline assembly");
    const struct operand argument = decode_operand(d, LLVMGetOperand(call, operand->position));
    if (operand->is_indirect && !d->unsupported && LLVMGetPointerAddressSpace(argument.type->llvm))
        decode_refuse(d, "an operand of inline assembly in another address space");
    if (!promises->promises)
        return argument.slot;
    const slot checked = decode_register(d, argument.type);
    decode_enforce(d, promises, argument, checked);
    return checked;
}

static void decode_operands(struct decoder *d, LLVMValueRef call, const struct op *op,
                            const struct call_promises *site) {
    struct assembly *assembly = op->detail;
    const asm_statement *statement = &assembly->statement;
    assembly->operands = VM_NEW(d->vm, struct assembly_operand, statement->operand_count);
    assembly->offsets = VM_NEW(d->vm, uint64_t, statement->location_count + 1);
    uint64_t *sizes = assembly->offsets + 1;
    for (unsigned i = 0; i < statement->operand_count; i++) {
        const struct asm_operand *operand = &statement->operands[i];
        if (operand->role == ASM_LABEL)
            continue;
        const struct type *type = assembly->operands[i].type = vm_type(d->vm, operand->type);
        if (operand->role == ASM_INPUT || operand->is_indirect)
            assembly->operands[i].slot = decode_argument(d, call, statement, operand, site);
        else if (op->type->kind == TYPE_STRUCT)
            assembly->operands[i].slot =
                op->result + field_of(op->type, operand->position).cell * sizeof(cell);
        else
            assembly->operands[i].slot = op->result;
        if (operand->location == ASM_NONE)
            continue;
        if (!type->is_modelled || !type->is_sized)
            decode_refuse(d, "an operand of inline assembly of this type");
        sizes[operand->location] = MAX(sizes[operand->location], type->stride);
    }
    for (unsigned i = 0; i < statement->location_count; i++)
        sizes[i] = assembly->offsets[i] + (sizes[i] / REGISTER_BYTES + 1) * REGISTER_BYTES;
}

void decode_assembly(struct decoder *d, LLVMValueRef call) {
    struct assembly *assembly = VM_NEW(d->vm, struct assembly, 1);
    read_statement(d->vm, call, &assembly->statement);
    if (assembly->statement.unsupported)
        decode_refuse(d,
                      vm_format(d->vm, "inline assembly with %s", assembly->statement.unsupported));
    struct call_promises site = {0};
    vm_read_attributes(d->vm, call, 0, LLVMGetNumArgOperands(call), &site);
    vm_read_metadata(d->vm, call, &site.result);
    decode_refuse(d, site.unsupported);
    if (site.result.of_pointer || site.promises & (CALL_NORETURN | CALL_ALLOCATOR) ||
        LLVMGetNumOperandBundles(call) || ir_is_musttail(call))
        decode_refuse(d, "inline assembly with this attribute or bundle");
    struct op op = decode_start(d, call, 0);
    if (d->unsupported)
        return;
    op.run = op_assembly;
    op.detail = assembly;
    op.flags = LLVMIsACallInst(call) && LLVMIsTailCall(call) ? FLAG_TAIL : 0;
    assembly->denied_argument = site.denied_argument;
    assembly->denied_other = site.denied_other;
    assembly->exit = decode_register(d, vm_integer_type(d->vm, 32));
    decode_operands(d, call, &op, &site);
    decode_emit(d, op);
    d->block->cost += assembly->statement.operand_count;
    if (site.result.promises)
        decode_enforce(d, &site.result, (struct operand){op.result, op.type}, op.result);
    decode_flags_of_result(d, call);
    if (!LLVMIsACallBrInst(call))
        return;
    decode_trace(d, call);
    decode_emit(d, (struct op){.run = op_assembly_exit,
                               .in = {assembly->exit},
                               .detail = decode_edges(d, call)});
}

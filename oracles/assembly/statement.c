#include "ir/calls.h"
#include "oracles/assembly/reader.h"

bool calls_inline_asm(LLVMValueRef instruction) {
    return (ir_is_call(instruction) || LLVMIsACallBrInst(instruction)) &&
           LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

bool asm_refuse(asm_statement *statement, const char *what) {
    if (!statement->unsupported)
        statement->unsupported = what;
    return false;
}

int asm_location_for(asm_statement *statement, int fixed, unsigned places) {
    for (unsigned i = 0; fixed != NO_REGISTER && i < statement->location_count; i++) {
        if (statement->locations[i].fixed == fixed)
            return (int)i;
    }
    if (fixed == REGISTER_SP || fixed == REGISTER_BP) {
        asm_refuse(statement, "the stack or the frame pointer");
        return ASM_NONE;
    }
    if (statement->location_count == ASM_MOST_LOCATIONS) {
        asm_refuse(statement, "so many operands");
        return ASM_NONE;
    }
    statement->locations[statement->location_count] =
        (struct asm_location){fixed, ASM_NONE, ASM_NONE, places};
    return (int)statement->location_count++;
}

static void check_write(asm_statement *statement, const struct asm_argument *argument) {
    const struct asm_location *location = &statement->locations[argument->location];
    if (location->output != ASM_NONE) {
        const struct asm_operand *output = &statement->operands[location->output];
        if (location->places & IN_MEMORY && argument->bits != output->bits)
            asm_refuse(statement, "a part of an output that may be in memory");
    } else if (location->input != ASM_NONE) {
        // Even if it is a clobber, an equal input may share its register.
        statement->lie = "writes an input";
    } else if (!(statement->clobbered >> location->fixed & 1)) {
        statement->lie = "writes a register that is neither an output nor a clobber";
    }
}

// LLVM takes only "flags" and "eflags" for the flags. Clang adds the first to every statement.
static void check_effects(asm_statement *statement, const struct asm_instruction *instruction) {
    if (instruction->form->traits & SETS_FLAGS && !statement->clobbers_flags)
        statement->lie = "changes the flags without ~{flags}";
    for (unsigned i = 0; i < instruction->count; i++) {
        const struct asm_argument *argument = &instruction->arguments[i];
        if (argument->kind == ARGUMENT_MEMORY || argument->kind == ARGUMENT_ADDRESS) {
            statement->reads_memory |= argument->is_read;
            statement->writes_memory |= argument->is_written;
        } else if (argument->is_written) {
            check_write(statement, argument);
        }
    }
}

asm_statement *asm_read(LLVMValueRef call) {
    asm_statement *statement = g_new0(asm_statement, 1);
    statement->operands = g_new(struct asm_operand, ASM_MOST_OPERANDS);
    statement->locations = g_new(struct asm_location, ASM_MOST_LOCATIONS);
    LLVMValueRef assembly = LLVMGetCalledValue(call);
    size_t length;
    const char *raw = LLVMGetInlineAsmAsmString(assembly, &length);
    g_autofree char *text = length ? g_strndup(raw, length) : g_strdup("");
    if (strlen(text) != length)
        asm_refuse(statement, "a null character");
    else if (asm_read_constraints(statement, call))
        asm_read_text(statement, text,
                      LLVMGetInlineAsmDialect(assembly) == LLVMInlineAsmDialectIntel);
    for (unsigned i = 0; !statement->unsupported && i < statement->instruction_count; i++)
        check_effects(statement, &statement->instructions[i]);
    return statement;
}

void asm_free(asm_statement *statement) {
    g_free(statement->operands);
    g_free(statement->locations);
    g_free(statement->instructions);
    g_free(statement);
}

bool asm_is_plain(const asm_statement *statement) {
    const uint64_t reserved = 1 << REGISTER_SP | 1 << REGISTER_BP;
    bool is_plain =
        !statement->unsupported && !statement->lie && !(statement->clobbered & reserved);
    for (unsigned i = 0; is_plain && i < statement->operand_count; i++) {
        const struct asm_operand *operand = &statement->operands[i];
        is_plain = operand->role == ASM_LABEL ||
                   (operand->is_indirect && operand->places == IN_MEMORY) ||
                   (operand->bits && operand->bits <= 128);
    }
    for (unsigned i = 0; is_plain && i < statement->location_count; i++)
        is_plain = statement->locations[i].fixed < FIRST_VECTOR_REGISTER + 16;
    return is_plain;
}

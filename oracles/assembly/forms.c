// Finds an instruction's row in instructions.def. An operand that LLVM may put in several places
// keeps those that the instruction can take: for any other the assembler reports an error.
#include "oracles/assembly/reader.h"
#include "support/words.h"

// Whether the mnemonic, without any suffix for its size, is the row's.
static bool is_named(const struct asm_form *form, const char *name, unsigned *condition) {
    if (!word_is_among(name, form->mnemonics))
        return false;
    const char *star = strchr(form->mnemonics, '*');
    const int named = star ? asm_condition_named(name + (star - form->mnemonics)) : 0;
    *condition = named;
    return named != NO_CONDITION;
}

static unsigned places_for(const char *letters) {
    return (strpbrk(letters, "rcad") ? IN_GENERAL : 0) | (strchr(letters, 'x') ? IN_VECTOR : 0) |
           (strpbrk(letters, "mp") ? IN_MEMORY : 0) | (strpbrk(letters, "ic") ? IN_IMMEDIATE : 0);
}

static bool is_extension(const struct asm_form *form) {
    return form->operation == ASM_ZERO_EXTEND || form->operation == ASM_SIGN_EXTEND;
}

// The width of an argument that does not have its instruction's; else 0.
static unsigned own_bits(const struct asm_form *form, const char *letters, unsigned position) {
    return *letters == 'c' ? 8 : is_extension(form) && !position ? form->part : 0;
}

static bool states_its_width(const struct asm_argument *argument) {
    return argument->kind == ARGUMENT_LOCATION ? argument->places == IN_GENERAL
                                               : argument->bits != 0;
}

// A register of another width is of no use, but LLVM may still choose an immediate.
static unsigned places_of_width(const struct asm_argument *argument, unsigned bits) {
    const bool fits = argument->places & IN_VECTOR    ? argument->bits == 128
                      : argument->places & IN_GENERAL ? argument->bits == bits
                                                      : true;
    return fits                           ? argument->places
           : argument->places & IN_MEMORY ? 0
                                          : argument->places & IN_IMMEDIATE;
}

static bool fit(const struct asm_form *form, struct asm_argument *argument, const char *letters,
                unsigned bits) {
    if (*letters == 'l' || argument->kind >= ARGUMENT_LABEL)
        return *letters == 'l' && argument->kind >= ARGUMENT_LABEL;
    argument->is_written = *letters == '=' || *letters == '+';
    argument->is_read = *letters != '=' && *letters != 'p';
    if (argument->kind == ARGUMENT_LOCATION) {
        // Where LLVM would keep it in memory, and how that is aligned, is not known.
        if (argument->places & IN_MEMORY && (*letters == 'p' || form->traits & IS_ALIGNED))
            return false;
        argument->places = places_of_width(argument, bits);
    } else if (argument->bits && argument->bits != bits) {
        return false;
    }
    argument->places &= places_for(letters);
    if (argument->kind == ARGUMENT_ADDRESS &&
        argument->address_bits < (*letters == 'p' ? bits : 64))
        return false;
    argument->bits = bits;
    return argument->places != 0;
}

static bool add_implicit(asm_statement *statement, char letter,
                         struct asm_instruction *instruction) {
    const int number = letter == 'a' ? REGISTER_AX : REGISTER_DX;
    struct asm_argument *argument = &instruction->arguments[instruction->count++];
    *argument = (struct asm_argument){.places = IN_GENERAL,
                                      .bits = instruction->bits,
                                      .location = asm_location_for(statement, number, IN_GENERAL),
                                      .operand = ASM_NONE};
    return argument->location != ASM_NONE;
}

// A shift by one need not say so.
static void add_shift_count(struct asm_instruction *instruction) {
    instruction->arguments[instruction->count++] = instruction->arguments[0];
    instruction->arguments[0] =
        (struct asm_argument){.kind = ARGUMENT_NUMBER, .places = IN_IMMEDIATE, .number = 1};
}

static bool fits_form(asm_statement *statement, struct asm_instruction *instruction) {
    const struct asm_form *form = instruction->form;
    g_auto(GStrv) operands = g_strsplit(form->operands, ",", 0);
    if (*form->operands == 'c' && instruction->count == 1)
        add_shift_count(instruction);
    unsigned written = 0;
    while (operands[written] && !strpbrk(operands[written], "ad"))
        written++;
    if (written != instruction->count)
        return false;
    if (!instruction->bits && !(form->widths & (form->widths - 1)))
        instruction->bits = 8 * form->widths;
    for (unsigned i = 0; !instruction->bits && i < written; i++) {
        if (!own_bits(form, operands[i], i) && states_its_width(&instruction->arguments[i]))
            instruction->bits = instruction->arguments[i].bits;
    }
    if (form->widths ? !(form->widths & instruction->bits / 8) : instruction->bits != 0)
        return false;
    for (unsigned i = 0; operands[i]; i++) {
        const unsigned bits = own_bits(form, operands[i], i);
        if ((i >= written && !add_implicit(statement, operands[i][1], instruction)) ||
            !fit(form, &instruction->arguments[i], operands[i], bits ? bits : instruction->bits))
            return false;
    }
    return true;
}

static bool try_forms(asm_statement *statement, const char *name, unsigned bits,
                      struct asm_instruction *instruction) {
    for (const struct asm_form *form = asm_forms; form < asm_forms + asm_form_count; form++) {
        struct asm_instruction tried = *instruction;
        tried.form = form;
        tried.bits = bits;
        if (!(bits && form->traits & IS_VECTOR) && is_named(form, name, &tried.condition) &&
            fits_form(statement, &tried)) {
            *instruction = tried;
            return true;
        }
    }
    return false;
}

bool asm_choose_form(asm_statement *statement, const char *mnemonic, bool is_intel,
                     struct asm_instruction *instruction) {
    static const char suffixes[] = "bwlq";
    const struct asm_argument *source = instruction->arguments;
    if (word_is_among(mnemonic, "movzx movsx movsxd")) {
        if (!instruction->count || !states_its_width(source) || source->bits > 32)
            return false;
        g_autofree char *name =
            g_strdup_printf("%.4s%c", mnemonic, suffixes[g_bit_nth_lsf(source->bits / 8, -1)]);
        return try_forms(statement, name, 0, instruction);
    }
    if (try_forms(statement, mnemonic, 0, instruction))
        return true;
    const size_t length = strlen(mnemonic);
    const char *suffix = length && !is_intel ? strchr(suffixes, mnemonic[length - 1]) : NULL;
    g_autofree char *name = suffix ? g_strndup(mnemonic, length - 1) : NULL;
    return suffix && try_forms(statement, name, 8U << (suffix - suffixes), instruction);
}

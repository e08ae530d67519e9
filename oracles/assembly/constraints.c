// Reads a statement's constraint string, by LangRef's "Inline Asm Constraint String".
#include "ir/attributes.h"
#include "ir/constants.h"
#include "oracles/assembly/reader.h"
#include "support/words.h"

// What the codes of one constraint allow, in all its alternatives.
struct codes {
    unsigned places;
    int fixed, tied;
    bool is_unsigned, is_x87;
    int condition;
};

static unsigned places_of_letter(char letter) {
    static const struct {
        const char *letters;
        unsigned places;
    } rows[] = {{"rlqQR", IN_GENERAL},
                {"xv", IN_VECTOR},
                {"mo", IN_MEMORY},
                {"inIJKLMNOeZ", IN_IMMEDIATE},
                {"k", IN_MASK},
                {"Xspf", IN_UNKNOWN},
                {"g", IN_GENERAL | IN_MEMORY | IN_IMMEDIATE}};
    for (unsigned i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (strchr(rows[i].letters, letter))
            return rows[i].places;
    }
    return 0;
}

static unsigned places_of_register(int number) {
    return number >= FIRST_MASK_REGISTER     ? IN_MASK
           : number >= FIRST_VECTOR_REGISTER ? IN_VECTOR
                                             : IN_GENERAL;
}

// Moves past "{name}", and returns the name in lower case.
static char *take_braced(const char **next) {
    const char *end = strchrnul(*next, '}');
    char *name = g_ascii_strdown(*next + 1, end - *next - 1);
    *next = end + (*end != '\0');
    return name;
}

static bool read_named(const char *name, struct codes *codes) {
    if (g_str_has_prefix(name, "@cc")) {
        codes->places |= IN_FLAG;
        codes->condition = asm_condition_named(name + strlen("@cc"));
        return codes->condition != NO_CONDITION;
    }
    const struct asm_register named = asm_register_named(name);
    if (named.number == NO_REGISTER || named.is_high_byte || codes->fixed != NO_REGISTER)
        return false;
    codes->fixed = named.number;
    codes->places |= places_of_register(named.number);
    return true;
}

static bool read_codes(const char *next, struct codes *codes) {
    *codes = (struct codes){.fixed = NO_REGISTER, .tied = ASM_NONE};
    unsigned of_letters = 0;
    while (*next) {
        if (*next == '{') {
            g_autofree char *name = take_braced(&next);
            if (!read_named(name, codes))
                return false;
        } else if (g_ascii_isdigit(*next)) {
            char *end;
            const int tied = (int)MIN(g_ascii_strtoull(next, &end, 10), ASM_MOST_OPERANDS);
            if (end == next || (codes->tied != ASM_NONE && codes->tied != tied))
                return false;
            codes->tied = tied;
            next += strspn(next, "0123456789");
        } else if (g_str_has_prefix(next, "^Ws")) {
            of_letters |= IN_UNKNOWN;
            next += strlen("^Ws");
        } else if (*next++ != '|') {
            if (!places_of_letter(next[-1]))
                return false;
            of_letters |= places_of_letter(next[-1]);
            codes->is_unsigned |= strchr("IJLMNOZ", next[-1]) != NULL;
            codes->is_x87 |= next[-1] == 'f';
        }
    }
    // A named register stands alone, or as the other choice for an immediate.
    if (codes->places && of_letters & ~IN_IMMEDIATE)
        return false;
    codes->places |= of_letters;
    return (codes->tied == ASM_NONE) == (codes->places != 0);
}

static unsigned usable_bits(LLVMTypeRef type, unsigned places) {
    const unsigned lane = ir_lane_bits(type), bits = lane * ir_lane_count(type);
    const LLVMTypeRef scalar = ir_scalar_type(type);
    const bool is_pointer = LLVMGetTypeKind(scalar) == LLVMPointerTypeKind;
    if (places & (IN_MASK | IN_UNKNOWN) || (places & IN_GENERAL && places & IN_VECTOR) ||
        lane < 8 || lane & (lane - 1) || bits & (bits - 1) || (ir_is_float(scalar) && lane < 32) ||
        (is_pointer && (type != scalar || LLVMGetPointerAddressSpace(type))))
        return 0;
    if (places & (IN_IMMEDIATE | IN_FLAG) && (ir_is_float(scalar) || type != scalar))
        return 0;
    if (type != scalar)
        return !(places & IN_GENERAL) && bits >= 128 && bits <= 512 && lane <= 64 ? bits : 0;
    return bits <= 64 && (bits >= 32 || !(places & IN_VECTOR)) ? bits : 0;
}

static void read_clobber(asm_statement *statement, const char *constraint) {
    if (*constraint != '{')
        return;
    g_autofree char *name = take_braced(&constraint);
    const struct asm_register named = asm_register_named(name);
    if (named.number != NO_REGISTER)
        statement->clobbered |= UINT64_C(1) << named.number;
    statement->clobbers_flags |= word_is_among(name, "flags eflags");
    statement->clobbers_memory |= g_str_equal(name, "memory");
}

// How many of each the constraints so far have taken.
struct positions {
    unsigned arguments, results, labels;
};

static void find_type(LLVMValueRef call, struct positions *taken, struct asm_operand *operand) {
    if (operand->role == ASM_OUTPUT && !operand->is_indirect) {
        LLVMTypeRef results = LLVMTypeOf(call);
        operand->position = taken->results++;
        operand->type = LLVMGetTypeKind(results) == LLVMStructTypeKind
                            ? LLVMStructGetTypeAtIndex(results, operand->position)
                            : results;
        return;
    }
    operand->position = taken->arguments++;
    operand->type =
        operand->is_indirect
            ? LLVMGetTypeAttributeValue(ir_attribute(call, operand->position + 1, "elementtype"))
            : LLVMTypeOf(LLVMGetOperand(call, operand->position));
}

static bool tie(asm_statement *statement, struct asm_operand *input, int tied) {
    struct asm_operand *output = &statement->operands[tied];
    if (input->role != ASM_INPUT || input->is_indirect || output >= input ||
        output->role != ASM_OUTPUT || output->location == ASM_NONE)
        return asm_refuse(statement, "an operand that is tied to no register");
    input->location = output->location;
    input->places = statement->locations[input->location].places = output->places &= ~IN_MEMORY;
    return true;
}

static bool place(asm_statement *statement, struct asm_operand *operand,
                  const struct codes *codes) {
    const unsigned registers = IN_GENERAL | IN_VECTOR | IN_MASK;
    const bool is_output = operand->role == ASM_OUTPUT;
    operand->places = codes->places & ~(is_output ? IN_IMMEDIATE : 0);
    if (operand->is_indirect && codes->places & IN_MEMORY &&
        !(is_output && codes->places & registers)) {
        operand->places = IN_MEMORY;
        return true;
    }
    if (operand->places == IN_FLAG && is_output)
        return true;
    const unsigned allowed = !is_output ? (operand->is_indirect ? 0 : ~(unsigned)IN_FLAG)
                             : operand->is_indirect ? registers | IN_MEMORY
                                                    : registers;
    if (!operand->places || operand->places & ~allowed)
        return asm_refuse(statement, "this constraint");
    operand->location = asm_location_for(statement, codes->fixed, operand->places);
    return operand->location != ASM_NONE;
}

// Between other types of two sizes, LLVM converts the value or gives up.
static bool keeps_low_bits(const struct asm_operand *input, const struct asm_operand *output) {
    return input->bits == output->bits || (MAX(input->bits, output->bits) <= 64 &&
                                           !ir_is_float(input->type) && !ir_is_float(output->type));
}

static bool occupy(asm_statement *statement, const struct asm_operand *operand, bool is_tied) {
    struct asm_location *location = &statement->locations[operand->location];
    int *holder = operand->role == ASM_OUTPUT ? &location->output : &location->input;
    if (*holder != ASM_NONE)
        return asm_refuse(statement, "two operands in one register");
    *holder = (int)(operand - statement->operands);
    // LLVM spreads a wide value over registers of its own choice.
    if (location->fixed != NO_REGISTER && !operand->bits && operand->places != IN_MASK &&
        (!ir_scalar_bits(operand->type) || ir_scalar_bits(operand->type) > 64))
        return asm_refuse(statement, "an operand of this type");
    if (operand->role == ASM_OUTPUT || location->output == ASM_NONE)
        return true;
    const struct asm_operand *output = &statement->operands[location->output];
    if (operand->places != output->places || (output->is_early && !is_tied))
        return asm_refuse(statement, "an input in the register of this output");
    const bool is_copied = operand->type == output->type && !ir_is_float(operand->type) &&
                           (ir_scalar_bits(operand->type) || operand->places == IN_MASK);
    return (operand->bits && output->bits && (!is_tied || keeps_low_bits(operand, output))) ||
           is_copied || asm_refuse(statement, "a tied operand of this type");
}

static bool read_operand(asm_statement *statement, LLVMValueRef call, const char *next,
                         struct positions *taken) {
    if (statement->operand_count == ASM_MOST_OPERANDS)
        return asm_refuse(statement, "so many operands");
    struct asm_operand *operand = &statement->operands[statement->operand_count++];
    *operand = (struct asm_operand){.role = ASM_INPUT, .location = ASM_NONE};
    if (*next == '!') {
        operand->role = ASM_LABEL;
        operand->position = taken->labels++;
        return true;
    }
    if (*next == '=') {
        operand->role = ASM_OUTPUT;
        next++;
    }
    for (; *next == '*' || *next == '&'; next++)
        *(*next == '*' ? &operand->is_indirect : &operand->is_early) = true;
    struct codes codes;
    if (!read_codes(next, &codes) || (codes.is_x87 && operand->role == ASM_OUTPUT))
        return asm_refuse(statement, "this constraint");
    operand->is_unsigned = codes.is_unsigned;
    operand->condition = codes.condition;
    find_type(call, taken, operand);
    const bool is_tied = codes.tied != ASM_NONE;
    if (!(is_tied ? tie(statement, operand, codes.tied) : place(statement, operand, &codes)))
        return false;
    operand->bits = usable_bits(operand->type, operand->places);
    if (operand->places == IN_FLAG && !operand->bits)
        return asm_refuse(statement, "a flag output of this type");
    if (operand->role == ASM_OUTPUT && operand->is_indirect) {
        statement->writes_memory = true;
        // LangRef has the store follow the statement, and does not say on which edges.
        if (LLVMIsACallBrInst(call) && operand->places != IN_MEMORY)
            return asm_refuse(statement, "an indirect register output of a callbr");
    }
    return operand->location == ASM_NONE || occupy(statement, operand, is_tied);
}

// The verifier has matched the constraints with the call's arguments, results and labels.
bool asm_read_constraints(asm_statement *statement, LLVMValueRef call) {
    size_t length;
    const char *raw = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    g_autofree char *text = length ? g_strndup(raw, length) : g_strdup("");
    g_auto(GStrv) constraints = g_strsplit(text, ",", 0);
    struct positions taken = {0};
    for (char **each = constraints; *each; each++) {
        if (**each == '~')
            read_clobber(statement, *each + 1);
        else if (!read_operand(statement, call, *each, &taken))
            return false;
    }
    for (unsigned i = 0; i < statement->location_count; i++) {
        const struct asm_location *location = &statement->locations[i];
        if (location->output != ASM_NONE && location->fixed != NO_REGISTER &&
            statement->clobbered >> location->fixed & 1)
            return asm_refuse(statement, "an output that is also a clobber");
    }
    return true;
}

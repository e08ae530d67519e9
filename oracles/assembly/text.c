// Parses a statement's text, in AT&T's or Intel's syntax, with its references to operands.
#include "oracles/assembly/reader.h"
#include "support/words.h"

enum { MOST_INSTRUCTIONS = 1024 };

struct local_label {
    int64_t name;
    unsigned instruction;
};

struct parser {
    asm_statement *statement;
    const char *next;
    bool is_intel, is_locked;
    GArray *instructions, *labels;
};

static bool is_at(struct parser *p, char wanted) {
    p->next += strspn(p->next, " \t");
    return *p->next == wanted;
}

static bool skip(struct parser *p, char wanted) {
    const bool found = is_at(p, wanted);
    p->next += found;
    return found;
}

static bool skip_text(struct parser *p, const char *wanted) {
    const bool found = is_at(p, *wanted) && g_str_has_prefix(p->next, wanted);
    p->next += found ? strlen(wanted) : 0;
    return found;
}

static char *take_word(struct parser *p) {
    is_at(p, '\0');
    const char *start = p->next;
    while (g_ascii_isalnum(*p->next) || *p->next == '.' || *p->next == '_')
        p->next++;
    return g_strndup(start, p->next - start);
}

static bool take_number(struct parser *p, unsigned base, int64_t *number) {
    const bool is_negative = is_at(p, '-');
    if (!g_ascii_isdigit(p->next[is_negative]))
        return false;
    char *end;
    const uint64_t magnitude = g_ascii_strtoull(p->next + is_negative, &end, base);
    p->next = end;
    *number = (int64_t)(is_negative ? -magnitude : magnitude);
    return true;
}

static bool take_register(struct parser *p, struct asm_argument *argument) {
    g_autofree char *name = take_word(p);
    const struct asm_register named = asm_register_named(name);
    if (named.number == NO_REGISTER || named.number >= FIRST_MASK_REGISTER)
        return false;
    argument->places = named.number < FIRST_VECTOR_REGISTER ? IN_GENERAL : IN_VECTOR;
    argument->bits = named.bits;
    argument->is_high_byte = named.is_high_byte;
    argument->location = asm_location_for(p->statement, named.number, argument->places);
    return argument->location != ASM_NONE;
}

static bool modify_location(struct asm_argument *argument, char modifier) {
    static const char sizes[] = "bwkq";
    if (argument->places & IN_VECTOR) {
        argument->bits = MAX(argument->bits, 128);
        if (modifier == 'x' && argument->places == IN_VECTOR)
            argument->bits = 128;
        return !modifier || modifier == 'x';
    }
    argument->is_high_byte = modifier == 'h';
    if (modifier == 'h')
        argument->bits = 8;
    else if (modifier && strchr(sizes, modifier))
        argument->bits = 8U << (strchr(sizes, modifier) - sizes);
    else if (modifier)
        return false;
    return !argument->is_high_byte || argument->places == IN_GENERAL;
}

// Takes "$1" or "${1:k}", after the dollar.
static bool take_reference(struct parser *p, struct asm_argument *argument) {
    const bool is_braced = *p->next == '{';
    p->next += is_braced;
    int64_t number;
    if (!g_ascii_isdigit(*p->next) || !take_number(p, 10, &number) ||
        (uint64_t)number >= p->statement->operand_count)
        return false;
    char modifier = '\0';
    if (is_braced && *p->next == ':' && p->next[1]) {
        modifier = p->next[1];
        p->next += 2;
    }
    if (is_braced && !skip(p, '}'))
        return false;
    const struct asm_operand *operand = &p->statement->operands[number];
    argument->operand = (int)number;
    argument->places = operand->places;
    if (operand->role == ASM_LABEL) {
        argument->kind = ARGUMENT_LABEL;
        return modifier == 'l';
    }
    if (operand->is_indirect && operand->places == IN_MEMORY) {
        argument->kind = ARGUMENT_MEMORY;
        argument->number = modifier == 'H' ? 8 : 0;
        return !modifier || strchr("Hbwkq", modifier);
    }
    argument->location = operand->location;
    argument->bits = operand->bits;
    return operand->location != ASM_NONE && operand->bits && modify_location(argument, modifier);
}

static bool take_named(struct parser *p, struct asm_argument *argument) {
    *argument = (struct asm_argument){.location = ASM_NONE, .operand = ASM_NONE, .index = ASM_NONE};
    if (skip(p, '$'))
        return take_reference(p, argument);
    return (p->is_intel || skip(p, '%')) && take_register(p, argument);
}

static bool take_address_register(struct parser *p, struct asm_argument *address, int *location) {
    struct asm_argument part;
    if (!take_named(p, &part) || part.kind != ARGUMENT_LOCATION || part.places != IN_GENERAL ||
        part.bits < 32 || (address->address_bits && address->address_bits != part.bits))
        return false;
    address->address_bits = part.bits;
    *location = part.location;
    return true;
}

static bool take_scale(struct parser *p, struct asm_argument *address) {
    int64_t scale;
    if (!take_number(p, 0, &scale))
        return false;
    address->scale = scale;
    return scale == 1 || scale == 2 || scale == 4 || scale == 8;
}

// "(base, index, scale)", after the parenthesis.
static bool take_att_address(struct parser *p, struct asm_argument *address) {
    if (!is_at(p, ',') && !take_address_register(p, address, &address->location))
        return false;
    if (skip(p, ',') && (!take_address_register(p, address, &address->index) ||
                         (skip(p, ',') && !take_scale(p, address))))
        return false;
    return skip(p, ')');
}

// "[base + index * scale - number]", after the bracket.
static bool take_intel_address(struct parser *p, struct asm_argument *address) {
    do {
        int64_t number;
        int location;
        if (take_number(p, 0, &number)) {
            if (__builtin_add_overflow(address->number, number, &address->number))
                return false;
        } else if (!take_address_register(p, address, &location)) {
            return false;
        } else if (!is_at(p, '*') && address->location == ASM_NONE) {
            address->location = location;
        } else {
            if (address->index != ASM_NONE || (skip(p, '*') && !take_scale(p, address)))
                return false;
            address->index = location;
        }
        if (skip(p, '-')) {
            if (!take_number(p, 0, &number) ||
                __builtin_sub_overflow(address->number, number, &address->number))
                return false;
        }
    } while (skip(p, '+'));
    return address->address_bits && skip(p, ']');
}

static bool take_address(struct parser *p, struct asm_argument *address) {
    address->kind = ARGUMENT_ADDRESS;
    address->places = IN_MEMORY;
    address->scale = 1;
    return (p->is_intel ? take_intel_address(p, address) : take_att_address(p, address)) &&
           address->number == (int32_t)address->number;
}

// Until all labels are known, `index` is 1 for "1f" and 0 for "1b".
static bool take_local_label(struct parser *p, struct asm_argument *argument) {
    const size_t digits = strspn(p->next, "0123456789");
    const char direction = p->next[digits];
    if (!digits || (direction != 'f' && direction != 'b') || g_ascii_isalnum(p->next[digits + 1]) ||
        (p->is_intel && strspn(p->next, "01") == digits)) // It would be a binary number.
        return false;
    argument->kind = ARGUMENT_LOCAL;
    argument->index = direction == 'f';
    take_number(p, 10, &argument->number);
    p->next++;
    return true;
}

static unsigned take_intel_size(struct parser *p) {
    static const char *const sizes[] = {"byte ptr", "word ptr", "dword ptr", "qword ptr",
                                        "xmmword ptr"};
    for (unsigned i = 0; p->is_intel && i < G_N_ELEMENTS(sizes); i++) {
        if (skip_text(p, sizes[i]))
            return 8U << i;
    }
    return 0;
}

static bool take_argument(struct parser *p, struct asm_argument *argument) {
    *argument = (struct asm_argument){.location = ASM_NONE, .operand = ASM_NONE, .index = ASM_NONE};
    const unsigned size = take_intel_size(p);
    const bool has_dollar = skip_text(p, "$$");
    if (!has_dollar && !size && take_local_label(p, argument))
        return true;
    const bool has_number = take_number(p, 0, &argument->number);
    if (has_dollar || (has_number && p->is_intel)) {
        argument->kind = ARGUMENT_NUMBER;
        argument->places = IN_IMMEDIATE;
        return has_number && !size;
    }
    const bool is_read = skip(p, p->is_intel ? '[' : '(') ? take_address(p, argument)
                                                          : !has_number && take_named(p, argument);
    if (size)
        argument->bits = size;
    return is_read &&
           (!size || argument->kind == ARGUMENT_MEMORY || argument->kind == ARGUMENT_ADDRESS);
}

static bool may_be_locked(const struct asm_instruction *instruction) {
    return instruction->form->traits & TAKES_LOCK &&
           instruction->arguments[instruction->count > 1].places == IN_MEMORY;
}

static bool refuse_instruction(struct parser *p, const char *mnemonic) {
    g_autofree char *what =
        *mnemonic ? g_strdup_printf("this use of `%.20s`", mnemonic) : g_strdup("this syntax");
    return asm_refuse(p->statement, g_intern_string(what));
}

static bool take_instruction(struct parser *p, const char *mnemonic) {
    struct asm_instruction instruction = {0};
    for (bool goes_on = !is_at(p, '\0'); goes_on; goes_on = skip(p, ',')) {
        if (instruction.count == ASM_MOST_ARGUMENTS ||
            !take_argument(p, &instruction.arguments[instruction.count++]))
            return refuse_instruction(p, mnemonic);
    }
    if (p->is_intel && instruction.count) {
        const struct asm_argument first = instruction.arguments[0];
        instruction.arguments[0] = instruction.arguments[instruction.count - 1];
        instruction.arguments[instruction.count - 1] = first;
    }
    if (!is_at(p, '\0') || p->instructions->len == MOST_INSTRUCTIONS ||
        !asm_choose_form(p->statement, mnemonic, p->is_intel, &instruction) ||
        (p->is_locked && !may_be_locked(&instruction)))
        return refuse_instruction(p, mnemonic);
    p->is_locked = false;
    g_array_append_val(p->instructions, instruction);
    return true;
}

static bool take_line(struct parser *p) {
    while (!is_at(p, '\0')) {
        struct local_label label = {.instruction = p->instructions->len};
        if (!p->is_locked && g_ascii_isdigit(*p->next) && take_number(p, 10, &label.name)) {
            if (!skip(p, ':'))
                return refuse_instruction(p, "");
            g_array_append_val(p->labels, label);
            continue;
        }
        g_autofree char *mnemonic = take_word(p);
        if (p->is_locked || !g_str_equal(mnemonic, "lock"))
            return take_instruction(p, mnemonic);
        p->is_locked = true;
    }
    return true;
}

static bool resolve_label(struct parser *p, unsigned from, struct asm_argument *argument) {
    const bool is_forward = argument->index;
    for (unsigned i = 0; i < p->labels->len; i++) {
        const struct local_label *label =
            &g_array_index(p->labels, struct local_label, is_forward ? i : p->labels->len - 1 - i);
        if (label->name == argument->number && (label->instruction > from) == is_forward) {
            argument->number = label->instruction;
            return true;
        }
    }
    return asm_refuse(p->statement, "a jump to a label in another statement");
}

// Keeps the dialect's part of "$(att$|intel$)", drops comments, and gives each instruction a line.
// Only the modifiers of operands keep their case.
static char *simplified(const char *text, bool is_intel) {
    GString *out = g_string_new(NULL);
    int variant = ASM_NONE;
    bool is_comment = false;
    for (const char *at = text; *at; at++) {
        if (at[0] == '$' && at[1] && strchr("(|)", at[1])) {
            at++;
            variant = *at == '(' ? 0 : *at == '|' ? variant + 1 : ASM_NONE;
            continue;
        }
        if (variant != ASM_NONE && variant != is_intel)
            continue;
        is_comment |=
            *at == '#' || g_str_has_prefix(at, "//") || g_str_has_prefix(at, "${:comment}");
        is_comment &= *at != '\n' && *at != '\r';
        const char *end = !is_comment && g_str_has_prefix(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (end)
            at = end + 1;
        if (end || is_comment)
            g_string_append_c(out, ' ');
        else if (g_str_has_prefix(at, "$$"))
            g_string_append_len(out, at++, 2);
        else
            g_string_append_c(out, at[1] == '}' ? *at : g_ascii_tolower(*at));
    }
    return g_strdelimit(g_string_free(out, false), ";\r", '\n');
}

// Whether "1", "{1}", "{1:k}" or a special word is there, as LLVM wants after a dollar.
static bool is_reference(const asm_statement *statement, const char *text) {
    if (word_is_among(text, "{:comment}* {:uid}* {:private}*"))
        return true;
    const bool is_braced = *text == '{';
    char *end;
    if (!g_ascii_isdigit(text[is_braced]) ||
        g_ascii_strtoull(text + is_braced, &end, 10) >= statement->operand_count)
        return false;
    return !is_braced || *end == '}' || (*end == ':' && end[1] && end[2] == '}');
}

// LLVM reads each dollar before the assembler does, even in a comment or the other dialect's part.
static bool has_valid_dollars(const asm_statement *statement, const char *text) {
    bool is_in_variant = false;
    for (const char *at = text; (at = strchr(at, '$')); at += 2) {
        if (at[1] && strchr("(|)", at[1])) {
            if (is_in_variant == (at[1] == '('))
                return false;
            is_in_variant = at[1] != ')';
        } else if (at[1] != '$' && !is_reference(statement, at + 1)) {
            return false;
        }
    }
    return true;
}

bool asm_read_text(asm_statement *statement, const char *text, bool is_intel) {
    if (!has_valid_dollars(statement, text))
        return asm_refuse(statement, "a `$` that refers to nothing");
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(struct local_label));
    struct parser p = {.statement = statement,
                       .is_intel = is_intel,
                       .instructions = g_array_new(false, false, sizeof(struct asm_instruction)),
                       .labels = labels};
    g_autofree char *simple = simplified(text, is_intel);
    g_auto(GStrv) lines = g_strsplit(simple, "\n", 0);
    for (char **line = lines; *line && !statement->unsupported; line++) {
        p.next = *line;
        take_line(&p);
    }
    if (p.is_locked)
        refuse_instruction(&p, "lock");
    statement->instruction_count = p.instructions->len;
    statement->instructions = (struct asm_instruction *)g_array_free(p.instructions, false);
    for (unsigned i = 0; !statement->unsupported && i < statement->instruction_count; i++) {
        struct asm_argument *first = statement->instructions[i].arguments;
        if (first->kind == ARGUMENT_LOCAL)
            resolve_label(&p, i, first);
    }
    return !statement->unsupported;
}

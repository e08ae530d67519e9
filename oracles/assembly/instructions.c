#include "oracles/assembly/instructions.h"

#include <glib.h>

#include "support/words.h"

const struct asm_form asm_forms[] = {
#define INSTRUCTION(...) {__VA_ARGS__},
#include "oracles/assembly/instructions.def"
#undef INSTRUCTION
};
const unsigned asm_form_count = G_N_ELEMENTS(asm_forms);

static const struct {
    const char *name, *others;
} conditions[CONDITION_COUNT] = {
    {"o", ""},    {"no", ""},   {"c", "b nae"}, {"nc", "nb ae"}, {"z", "e"},  {"nz", "ne"},
    {"be", "na"}, {"a", "nbe"}, {"s", ""},      {"ns", ""},      {"p", "pe"}, {"np", "po"},
    {"l", "nge"}, {"ge", "nl"}, {"le", "ng"},   {"g", "nle"},
};

int asm_condition_named(const char *name) {
    for (int i = 0; *name && i < CONDITION_COUNT; i++) {
        if (g_str_equal(name, conditions[i].name) || word_is_among(name, conditions[i].others))
            return i;
    }
    return NO_CONDITION;
}

const char *asm_condition_name(unsigned condition) {
    return conditions[condition].name;
}

static const char *const general_names[FIRST_VECTOR_REGISTER][4] = {
    {"al", "ax", "eax", "rax"},      {"cl", "cx", "ecx", "rcx"},
    {"dl", "dx", "edx", "rdx"},      {"bl", "bx", "ebx", "rbx"},
    {"spl", "sp", "esp", "rsp"},     {"bpl", "bp", "ebp", "rbp"},
    {"sil", "si", "esi", "rsi"},     {"dil", "di", "edi", "rdi"},
    {"r8b", "r8w", "r8d", "r8"},     {"r9b", "r9w", "r9d", "r9"},
    {"r10b", "r10w", "r10d", "r10"}, {"r11b", "r11w", "r11d", "r11"},
    {"r12b", "r12w", "r12d", "r12"}, {"r13b", "r13w", "r13d", "r13"},
    {"r14b", "r14w", "r14d", "r14"}, {"r15b", "r15w", "r15d", "r15"},
};

const char *asm_general_register_name(unsigned number, unsigned bits) {
    return general_names[number][g_bit_nth_lsf(bits / 8, -1)];
}

static bool is_numbered(const char *name, const char *prefix, unsigned count, guint64 *number) {
    return g_str_has_prefix(name, prefix) &&
           g_ascii_string_to_unsigned(name + strlen(prefix), 10, 0, count - 1, number, NULL);
}

struct asm_register asm_register_named(const char *name) {
    static const char *const vectors[] = {"xmm", "ymm", "zmm"};
    static const char *const high_bytes[] = {"ah", "ch", "dh", "bh"};
    guint64 number;
    for (unsigned i = 0; i < G_N_ELEMENTS(vectors); i++) {
        if (is_numbered(name, vectors[i], FIRST_MASK_REGISTER - FIRST_VECTOR_REGISTER, &number))
            return (struct asm_register){FIRST_VECTOR_REGISTER + (int)number, 128U << i, false};
    }
    if (is_numbered(name, "k", REGISTER_COUNT - FIRST_MASK_REGISTER, &number))
        return (struct asm_register){FIRST_MASK_REGISTER + (int)number, 64, false};
    for (int i = 0; i < FIRST_VECTOR_REGISTER; i++) {
        if (i <= REGISTER_BX && g_str_equal(name, high_bytes[i]))
            return (struct asm_register){i, 8, true};
        for (unsigned size = 0; size < G_N_ELEMENTS(general_names[i]); size++) {
            if (g_str_equal(name, general_names[i][size]))
                return (struct asm_register){i, 8U << size, false};
        }
    }
    return (struct asm_register){NO_REGISTER, 0, false};
}

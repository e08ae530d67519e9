// Holds the interpreter's inline assembly against the processor: every row of instructions.def, at
// each width and under each condition, on registers and on memory.
#include "oracles/assembly/instructions.h"
#include "support/rng.h"
#include "tests/oracles/checking.h"

enum { ROWS = 32, REGISTERS = 4 };

// The conditions that the manuals define after an instruction, as flag outputs.
static const char *defined_flags(const struct asm_form *form) {
    if (!(form->traits & SETS_FLAGS) || form->operation <= ASM_COMPARE_EXCHANGE ||
        form->operation == ASM_COUNT_BITS)
        return "c z s o p";
    if (form->operation <= ASM_WIDE_MULTIPLY)
        return "c o";
    if (form->operation == ASM_DIVIDE)
        return "";
    if (form->operation <= ASM_ROTATE_RIGHT)
        return "z s p";
    return form->operation <= ASM_FLIP_BIT ? "c" : "z";
}

// The first operand is in rcx or xmm0, and the second in rbx or xmm1. $6 is memory.
static void append_argument(GString *text, const char *letters, unsigned position, unsigned bits,
                            bool in_memory) {
    if (strchr(letters, 'p'))
        g_string_append(text, "-7(%rcx,%rdx,4)");
    else if (strchr(letters, 'l'))
        g_string_append(text, "1f; notq %rbx; 1:");
    else if (strchr(letters, 'm') && (in_memory || !strpbrk(letters, "rx")))
        g_string_append(text, "$6");
    else if (strchr(letters, 'x'))
        g_string_append_printf(text, "%%xmm%u", position);
    else if (strpbrk(letters, "rc"))
        g_string_append_printf(text, "%%%s",
                               asm_general_register_name(position ? REGISTER_BX : REGISTER_CX,
                                                         *letters == 'c' ? 8 : bits));
    else
        g_string_append(text, "$$-93");
}

// Keeps the operands within what has a defined result.
static const char *preparation(const struct asm_form *form) {
    if (form->operation == ASM_DIVIDE)
        return "andl $$63, %edx; orb $$64, %cl; orb $$64, $6;";
    if (form->operation >= ASM_TEST_BIT && form->operation <= ASM_FLIP_BIT)
        return "andl $$63, %ecx;";
    if (form->operation == ASM_LOWEST_BIT || form->operation == ASM_HIGHEST_BIT)
        return "btsl $$13, %ecx; btsl $$13, $6;";
    return "";
}

static char *instruction_text(const struct asm_form *form, const char *mnemonic, unsigned bytes,
                              unsigned condition, bool in_memory) {
    GString *text = g_string_new(preparation(form));
    g_string_append_printf(text, "cmpq %%rax, %%rdx; %s", mnemonic);
    g_string_replace(text, "*", asm_condition_name(condition), 1);
    if (bytes && !(form->traits & IS_VECTOR) && form->operation != ASM_SET_IF)
        g_string_append_c(text, "bwlq"[g_bit_nth_lsf(bytes, -1)]);
    g_auto(GStrv) operands = g_strsplit(form->operands, ",", 0);
    const bool extends = form->operation == ASM_ZERO_EXTEND || form->operation == ASM_SIGN_EXTEND;
    for (unsigned i = 0; operands[i] && !strpbrk(operands[i], "ad"); i++) {
        g_string_append(text, i ? ", " : " ");
        append_argument(text, operands[i], MIN(i, 1), extends && !i ? form->part : 8 * bytes,
                        in_memory && (!operands[i + 1] || !strchr(operands[i + 1], 'm')));
    }
    return g_string_free(text, false);
}

// A function that runs the text on its arguments, and mixes in all that it leaves behind.
static void append_function(GString *module, unsigned number, const char *text, const char *flags) {
    g_auto(GStrv) conditions = g_strsplit(flags, " ", 0);
    g_autoptr(GString) type = g_string_new("{i64, i64, i64, i64, <2 x i64>, <2 x i64>");
    g_autoptr(GString) outputs = g_string_new("=&{cx},=&{bx},=&{ax},=&{dx},=&{xmm0},=&{xmm1},=*m");
    for (char **each = conditions; *each; each++) {
        g_string_append(type, ", i64");
        g_string_append_printf(outputs, ",={@cc%s}", *each);
    }
    g_string_append_printf(
        module,
        "define void @f%u(i64 %%c, i64 %%b, i64 %%a, i64 %%d, <2 x i64> %%x, <2 x i64> %%y) {\n"
        "  %%r = call %s} asm \"%s\", \"%s,0,1,2,3,4,5,*m,~{flags}\"(ptr elementtype(i128) @memory,"
        " i64 %%c, i64 %%b, i64 %%a, i64 %%d, <2 x i64> %%x, <2 x i64> %%y,"
        " ptr elementtype(i128) @memory)\n",
        number, type->str, text, outputs->str);
    for (unsigned i = 0; i < REGISTERS + 2 + g_strv_length(conditions); i++) {
        const bool is_vector = i == REGISTERS || i == REGISTERS + 1;
        g_string_append_printf(module,
                               "  %%v%u = extractvalue %s} %%r, %u\n  call void @%s %%v%u)\n", i,
                               type->str, i, is_vector ? "mix_lanes(<2 x i64>" : "mix(i64", i);
    }
    g_string_append(module, "  ret void\n}\n");
}

static void append_rows(GString *module, struct rng *rng) {
    g_string_append_printf(module, "@row_count = constant i64 %u\n@rows = constant [%u x i64] [",
                           ROWS, ROWS * REGISTERS);
    uint64_t value = 0;
    for (unsigned i = 0; i < ROWS * REGISTERS; i++) {
        const uint64_t edge = (UINT64_C(1) << ((8 << rng_below(rng, 4)) - 1)) - rng_below(rng, 2);
        const uint64_t choices[] = {value, value, edge, edge, rng_below(rng, 3) - 1, rng_next(rng)};
        value = choices[rng_below(rng, G_N_ELEMENTS(choices))];
        g_string_append_printf(module, "%si64 %" G_GINT64_FORMAT, i ? ", " : "", (int64_t)value);
    }
    g_string_append(module, "]\n");
}

static void append_variants(GString *module, GPtrArray *texts, const struct asm_form *form,
                            const char *mnemonic, unsigned bytes) {
    const bool is_conditional = strchr(mnemonic, '*');
    const bool takes_memory = strchr(form->operands, 'm') && !is_conditional;
    for (unsigned i = 0; i < (is_conditional ? CONDITION_COUNT : 1U + takes_memory); i++) {
        char *text = instruction_text(form, mnemonic, bytes, i, takes_memory && i);
        append_function(module, texts->len, text, defined_flags(form));
        g_ptr_array_add(texts, text);
    }
}

// Each text's checksum is one line of the output.
static void assert_texts_agree(GString *module, const GPtrArray *texts) {
    g_autofree char *driver = NULL;
    assert_true(
        g_file_get_contents("tests/oracles/data/assembly-driver.ll.in", &driver, NULL, NULL));
    append_rows(module, &(struct rng){test_seed()});
    g_string_append_printf(module, "%sdefine i32 @main() {\n", driver);
    for (unsigned i = 0; i < texts->len; i++)
        g_string_append_printf(module, "  call void @run(ptr @f%u)\n", i);
    g_string_append(module, "  ret i32 0\n}\n");
    g_autoptr(check_result) result = check_program(module->str, "passes=none codegen=O0", NULL);
    if (result->verdict == VERDICT_WRONG_CODE) {
        g_auto(GStrv) expected = g_strsplit(result->expected.output->str, "\n", 0);
        g_auto(GStrv) actual = g_strsplit(result->actual.output->str, "\n", 0);
        for (unsigned i = 0; i < texts->len && actual[i]; i++) {
            if (!g_str_equal(expected[i], actual[i]))
                print_error("differs: %s\n", (char *)texts->pdata[i]);
        }
    }
    assert_verdict(result, VERDICT_AGREE, NULL);
}

TEST(each_instruction_gives_what_the_processor_gives) {
    g_autoptr(GString) module = g_string_new(NULL);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (const struct asm_form *form = asm_forms; form < asm_forms + asm_form_count; form++) {
        g_auto(GStrv) mnemonics = g_strsplit(form->mnemonics, " ", 0);
        for (char **mnemonic = mnemonics; *mnemonic; mnemonic++) {
            if (!form->widths)
                append_variants(module, texts, form, *mnemonic, 0);
            for (unsigned bytes = 1; bytes <= form->widths; bytes *= 2) {
                if (form->widths & bytes)
                    append_variants(module, texts, form, *mnemonic, bytes);
            }
        }
    }
    assert_texts_agree(module, texts);
}

// Only short counts define the carry of a shift, and only a count of one its overflow.
TEST(short_shifts_give_the_processors_flags) {
    static const char *const mnemonics[] = {"shl", "shr", "sar", "rol", "ror"};
    g_autoptr(GString) module = g_string_new(NULL);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < 2 * G_N_ELEMENTS(mnemonics); i++) {
        for (unsigned bits = 8; bits <= 64; bits *= 2) {
            char *text =
                g_strdup_printf("andl $$7, %%ecx; %s %s%%%s", mnemonics[i / 2],
                                i % 2 ? "%cl, " : "", asm_general_register_name(REGISTER_BX, bits));
            append_function(module, texts->len, text, i % 2 ? "c" : "c o");
            g_ptr_array_add(texts, text);
        }
    }
    assert_texts_agree(module, texts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instruction_gives_what_the_processor_gives),
        cmocka_unit_test(short_shifts_give_the_processors_flags),
    };
    return cmocka_run_group_tests(tests, load_warm_llvm, NULL);
}

// Until a statement is finished its text calls an operand "<N>", as outputs must be numbered first.
#include "mutators/toolkit/assembly/statements.h"

#include "ir/inline_asm.h"
#include "ir/statepoints.h"
#include "mutators/toolkit/calls/payload.h"
#include "oracles/assembly/instructions.h"

// LLVM may keep three of the sixteen for the frame.
enum { GENERAL_BUDGET = 12, VECTOR_REGISTERS = 16, ARRAY_LENGTH = 4, NONE = -1 };

asm_draft asm_new(mutation *m, LLVMTypeRef type) {
    return (asm_draft){.m = m,
                       .type = type,
                       .text = g_string_new(NULL),
                       .clobbers = g_string_new(NULL),
                       .named = 1 << REGISTER_SP | 1 << REGISTER_BP};
}

void asm_clear(asm_draft *statement) {
    g_string_free(statement->text, true);
    g_string_free(statement->clobbers, true);
}

LLVMTypeRef random_register_type(mutation *m) {
    static const unsigned widths[] = {8, 16, 32, 32, 64, 64, 64};
    return int_type(m, RNG_PICK(m->rng, widths));
}

static bool is_general(const asm_draft *statement) {
    return is_integer(statement->type) || is_pointer_type(statement->type);
}

static unsigned take_register(asm_draft *statement, bool is_vector) {
    for (;;) {
        const unsigned number = rng_below(statement->m->rng, VECTOR_REGISTERS) +
                                (is_vector ? FIRST_VECTOR_REGISTER : 0);
        if (!(statement->named >> number & 1)) {
            statement->named |= 1U << number;
            return number;
        }
    }
}

static char *register_name(unsigned number) {
    return number < FIRST_VECTOR_REGISTER
               ? g_strdup(asm_general_register_name(number, 64))
               : g_strdup_printf("xmm%u", number - FIRST_VECTOR_REGISTER);
}

static struct draft_operand *add_operand(asm_draft *statement, enum operand_use use,
                                         const char *code, unsigned pressure) {
    struct draft_operand *operand = &statement->operands[statement->count++];
    *operand = (struct draft_operand){.use = use};
    g_strlcpy(operand->code, code, sizeof operand->code);
    statement->pressure += pressure;
    return operand;
}

static unsigned add_named(asm_draft *statement, enum operand_use use, unsigned number,
                          LLVMValueRef value) {
    g_autofree char *name = register_name(number), *code = g_strdup_printf("{%s}", name);
    statement->named |= 1U << number;
    add_operand(statement, use, code, is_general(statement))->value = value;
    return statement->count - 1;
}

unsigned asm_register(asm_draft *statement, enum operand_use use, LLVMValueRef value) {
    const bool general = is_general(statement);
    if (rng_percent(statement->m->rng, 25))
        return add_named(statement, use, take_register(statement, !general), value);
    const char *code = !general ? "x" : rng_percent(statement->m->rng, 10) ? "q" : "r";
    add_operand(statement, use, code, general)->value = value;
    return statement->count - 1;
}

// A slot, a global or an element at a variable index, so that addresses take every form.
static LLVMValueRef new_memory(mutation *m, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value), array = LLVMArrayType2(type, ARRAY_LENGTH);
    LLVMValueRef object = rng_percent(m->rng, 55) ? new_stack_slot(m, array)
                                                  : new_global(m, "operand", LLVMConstNull(array));
    LLVMSetAlignment(object, 16);
    LLVMValueRef index = int_constant(int_type(m, 64), ARRAY_LENGTH - 1);
    if (rng_percent(m->rng, 50))
        index = LLVMBuildAnd(m->builder, variable_value(m, int_type(m, 64)), index, "");
    LLVMValueRef address = LLVMBuildGEP2(m->builder, type, object, &index, 1, "");
    LLVMBuildStore(m->builder, value, address);
    return address;
}

static void add_memory(asm_draft *statement, enum operand_use use) {
    struct draft_operand *operand = add_operand(statement, use, "*m", use == USE_UPDATE ? 4 : 2);
    operand->address = new_memory(statement->m, any_value(statement->m, statement->type));
    operand->is_memory = operand->may_be_memory = true;
}

static void add_input(asm_draft *statement) {
    static const char *const choices[] = {"rm", "imr", "ir", "i"};
    mutation *m = statement->m;
    const unsigned draw = rng_below(m->rng, 100);
    if (draw < 15) {
        add_memory(statement, USE_INPUT);
    } else if (draw < 60 || !is_general(statement)) {
        asm_register(statement, USE_INPUT, any_value(m, statement->type));
    } else {
        const char *code = RNG_PICK(m->rng, choices);
        struct draft_operand *operand = add_operand(statement, USE_INPUT, code, 1);
        operand->may_be_memory = strchr(code, 'm');
        operand->may_be_constant = strchr(code, 'i');
        // An immediate has at most 32 bits, and passes may find any value to be a constant.
        LLVMTypeRef narrow = int_type(m, operand->may_be_constant ? 32 : 64);
        LLVMValueRef value = code[1] ? any_value(m, narrow) : random_constant(m, narrow);
        operand->value = LLVMBuildIntCast2(m->builder, value, statement->type, true, "");
    }
}

static void add_output(asm_draft *statement) {
    mutation *m = statement->m;
    const unsigned draw = rng_below(m->rng, 100);
    if (draw < 20 && statement->pressure < 4) {
        add_memory(statement, USE_UPDATE);
    } else if (draw < 30 && is_general(statement) && !statement->is_goto) {
        struct draft_operand *operand = add_operand(statement, USE_UPDATE, "*rm", 1);
        operand->value = any_value(m, statement->type);
        operand->address = new_memory(m, LLVMConstNull(statement->type));
    } else if (draw < 70) {
        asm_register(statement, USE_UPDATE, any_value(m, statement->type));
    } else {
        asm_register(statement, USE_OUTPUT, NULL);
    }
}

// The operands of the instruction in hand.
struct line {
    GString *text;
    uint32_t read, written;
    bool has_memory;
};

// An output that has been written must not have taken the register of what is used now.
static void add_line(asm_draft *statement, const struct line *line) {
    for (unsigned used = 0; used < statement->count; used++) {
        const struct draft_operand *operand = &statement->operands[used];
        if (!((line->read | line->written) >> used & 1) ||
            (operand->use != USE_INPUT && !operand->is_memory))
            continue;
        for (unsigned i = 0; i < statement->count; i++)
            statement->operands[i].is_early |= statement->operands[i].is_written;
    }
    for (unsigned i = 0; i < statement->count; i++)
        statement->operands[i].is_written |= line->written >> i & 1;
    g_string_append_printf(statement->text, "%s%s", statement->text->len ? "\n" : "",
                           line->text->str);
}

static bool suits(const struct draft_operand *operand, const char *letters, bool has_memory) {
    const bool writes = *letters == '=' || *letters == '+';
    const bool is_register = !operand->is_memory && !g_str_equal(operand->code, "i");
    return operand->use <= USE_OUTPUT && !(writes && operand->use == USE_INPUT) &&
           (*letters == '=' || operand->use != USE_OUTPUT || operand->is_written) &&
           (!operand->may_be_memory || (!has_memory && strchr(letters, 'm'))) &&
           (!operand->may_be_constant || strchr(letters, 'i')) &&
           (!is_register || strpbrk(letters, "rx"));
}

// An output that has yet to be written comes first.
static int pick_suitable(const asm_draft *statement, const char *letters, bool has_memory) {
    int picked = NONE;
    double total = 0;
    for (unsigned i = 0; i < statement->count; i++) {
        const struct draft_operand *operand = &statement->operands[i];
        const bool is_empty = operand->use == USE_OUTPUT && !operand->is_written;
        if (suits(operand, letters, has_memory) &&
            rng_takes(statement->m->rng, is_empty ? 1000 : 1, &total))
            picked = (int)i;
    }
    return picked;
}

static int operand_in(const asm_draft *statement, const char *code) {
    for (unsigned i = 0; i < statement->count; i++) {
        if (g_str_equal(statement->operands[i].code, code))
            return (int)i;
    }
    return NONE;
}

static bool add_argument(asm_draft *statement, struct line *line, const char *letters,
                         const char *modifier) {
    struct rng *rng = statement->m->rng;
    if (*letters == 'c' && operand_in(statement, "{rcx}") != NONE) {
        const int count = operand_in(statement, "{rcx}");
        line->read |= 1U << count;
        g_string_append_printf(line->text, "${<%d>:b}", count);
        return suits(&statement->operands[count], "r", true);
    }
    if (*letters == 'c' || (strchr(letters, 'i') && (!letters[1] || rng_percent(rng, 20)))) {
        g_string_append_printf(line->text, "$$%u", rng_between(rng, 1, 63));
        return true;
    }
    if (*letters == 'p') {
        g_string_append_printf(line->text, "%d(", (int)rng_below(rng, 200) - 100);
        const bool has_both = add_argument(statement, line, "r", ":q") &&
                              g_string_append_c(line->text, ',') &&
                              add_argument(statement, line, "r", ":q");
        g_string_append_printf(line->text, ",%u)", 1U << rng_below(rng, 4));
        return has_both;
    }
    const bool is_implicit = strpbrk(letters, "ad");
    const int index = is_implicit ? operand_in(statement, letters[1] == 'a' ? "{rax}" : "{rdx}")
                                  : pick_suitable(statement, letters, line->has_memory);
    if (index == NONE ||
        (is_implicit && !suits(&statement->operands[index], *letters == '=' ? "=r" : "+r", true)))
        return false;
    line->has_memory |= statement->operands[index].may_be_memory;
    line->read |= (*letters != '=') << index;
    line->written |= (*letters == '=' || *letters == '+') << index;
    if (!is_implicit)
        g_string_append_printf(line->text, "${<%d>%s}", index, modifier);
    return true;
}

static bool is_usable(const asm_draft *statement, const struct asm_form *form) {
    const enum asm_operation operation = form->operation;
    const bool may_be_undefined =
        operation == ASM_DIVIDE || operation == ASM_LOWEST_BIT || operation == ASM_HIGHEST_BIT;
    return form->widths & total_bits(statement->type) / 8 &&
           !(form->traits & IS_VECTOR) == is_general(statement) &&
           (statement->has_flags || !(form->traits & READS_FLAGS)) && !may_be_undefined;
}

static char size_suffix(const asm_draft *statement) {
    return "bwlq"[g_bit_nth_lsf(total_bits(statement->type) / 8, -1)];
}

static void add_mnemonic(const asm_draft *statement, const struct asm_form *form, GString *text) {
    g_auto(GStrv) mnemonics = g_strsplit(form->mnemonics, " ", 0);
    g_string_append(text, mnemonics[rng_below(statement->m->rng, g_strv_length(mnemonics))]);
    g_string_replace(text, "*", asm_condition_name(rng_below(statement->m->rng, CONDITION_COUNT)),
                     1);
    if (is_general(statement) && form->operation != ASM_SET_IF)
        g_string_append_c(text, size_suffix(statement));
}

static bool try_instruction(asm_draft *statement, const struct asm_form *form) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(GStrv) operands = g_strsplit(form->operands, ",", 0);
    // A bit number would reach past an operand in memory.
    struct line line = {text, .has_memory = form->operation >= ASM_TEST_BIT &&
                                            form->operation <= ASM_FLIP_BIT};
    const bool has_part = form->part && is_general(statement);
    add_mnemonic(statement, form, text);
    for (unsigned i = 0; operands[i]; i++) {
        if (!strpbrk(operands[i], "ad"))
            g_string_append(text, i ? ", " : " ");
        const char *modifier = !has_part || i     ? ""
                               : form->part == 8  ? ":b"
                               : form->part == 16 ? ":w"
                                                  : ":k";
        if (!add_argument(statement, &line,
                          line.has_memory && g_str_equal(operands[i], "ri") ? "r" : operands[i],
                          modifier))
            return false;
    }
    add_line(statement, &line);
    if (form->traits & SETS_FLAGS)
        statement->has_flags = form->operation <= ASM_COMPARE_EXCHANGE &&
                               form->operation != ASM_INCREMENT && form->operation != ASM_DECREMENT;
    return true;
}

static void add_instruction(asm_draft *statement) {
    for (;;) {
        const struct asm_form *form = &asm_forms[rng_below(statement->m->rng, asm_form_count)];
        if (is_usable(statement, form) && try_instruction(statement, form))
            return;
    }
}

static bool has_empty_output(const asm_draft *statement) {
    for (unsigned i = 0; i < statement->count; i++) {
        if (statement->operands[i].use == USE_OUTPUT && !statement->operands[i].is_written)
            return true;
    }
    return false;
}

void asm_computation(asm_draft *statement) {
    mutation *m = statement->m;
    // Multiplications and shifts have registers of their own.
    if (is_general(statement) && !statement->count && rng_percent(m->rng, 30)) {
        add_named(statement, USE_UPDATE, REGISTER_AX, any_value(m, statement->type));
        if (rng_percent(m->rng, 50))
            add_named(statement, USE_OUTPUT, REGISTER_DX, NULL);
        else
            add_named(statement, USE_INPUT, REGISTER_CX, any_value(m, statement->type));
    }
    for (unsigned i = rng_between(m->rng, 1, 3); i > 0 && statement->pressure < 6; i--)
        add_output(statement);
    asm_register(statement, USE_INPUT, any_value(m, statement->type));
    for (unsigned i = rng_below(m->rng, 3); i > 0 && statement->pressure < 9; i--)
        add_input(statement);
    for (unsigned i = rng_between(m->rng, 1, 4); i > 0 || has_empty_output(statement); i -= i > 0)
        add_instruction(statement);
}

void asm_comparison(asm_draft *statement, unsigned left, unsigned right) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s%c ${<%u>}, ${<%u>}", left == right ? "test" : "cmp",
                    size_suffix(statement), right, left);
    add_line(statement, &(struct line){text, .read = 1U << left | 1U << right});
    statement->has_flags = true;
}

void asm_flag_output(asm_draft *statement, unsigned condition) {
    g_autofree char *code = g_strdup_printf("{@cc%s}", asm_condition_name(condition));
    add_operand(statement, USE_FLAG, code, 0);
}

void asm_jump(asm_draft *statement, unsigned condition) {
    g_string_append_printf(statement->text, "\nj%s ${<%u>:l}", asm_condition_name(condition),
                           statement->count);
    add_operand(statement, USE_LABEL, "!i", 0);
}

void asm_clobbers(asm_draft *statement, unsigned general, unsigned vector) {
    general = MIN(general, GENERAL_BUDGET - MIN(statement->pressure, GENERAL_BUDGET));
    vector = MIN(vector, is_general(statement)
                             ? VECTOR_REGISTERS
                             : VECTOR_REGISTERS - MIN(statement->count, VECTOR_REGISTERS));
    statement->pressure += general;
    for (unsigned i = 0; i < general + vector; i++) {
        g_autofree char *name = register_name(take_register(statement, i >= general));
        g_autofree char *line = i < general ? g_strdup_printf("movq $$-%u, %%%s\n", i + 1, name)
                                            : g_strdup_printf("pxor %%%s, %%%s\n", name, name);
        // Before the rest, it also shows an input that is wrongly in the register.
        g_string_prepend(statement->text, line);
        g_string_append_printf(statement->clobbers, "~{%s},", name);
    }
}

// A statement as its operands are listed.
struct listing {
    call_plan *plan;
    GString *constraints;
    GPtrArray *results;
    unsigned count;
};

static void list_argument(const asm_draft *statement, struct listing *list, LLVMValueRef value,
                          bool is_indirect) {
    call_plan *plan = list->plan;
    call_plan_insert_argument(plan, plan->arguments->len, value);
    if (is_indirect)
        g_ptr_array_add(
            g_array_index(plan->arguments, struct call_argument, plan->arguments->len - 1)
                .attributes,
            LLVMCreateTypeAttribute(statement->m->context, ir_attribute_kind("elementtype"),
                                    statement->type));
}

// Returns its number.
static unsigned list_operand(asm_draft *statement, struct listing *list, unsigned index,
                             const char *prefix) {
    const struct draft_operand *operand = &statement->operands[index];
    const bool is_indirect = *operand->code == '*';
    const bool is_early = operand->is_early && !operand->is_memory && *prefix;
    g_string_append_printf(list->constraints, "%s%s%s%s,", prefix, is_indirect ? "*" : "",
                           is_early ? "&" : "", operand->code + is_indirect);
    if (is_indirect || operand->use == USE_INPUT)
        list_argument(statement, list, is_indirect ? operand->address : operand->value,
                      is_indirect);
    else if (operand->use != USE_LABEL)
        g_ptr_array_add(list->results,
                        operand->use == USE_FLAG
                            ? int_type(statement->m, 8U << rng_below(statement->m->rng, 4))
                            : statement->type);
    g_autofree char *name = g_strdup_printf("<%u>", index),
                    *number = g_strdup_printf("%u", list->count);
    g_string_replace(statement->text, name, number, 0);
    return list->count++;
}

static void list_operands(asm_draft *statement, struct listing *list) {
    unsigned numbers[MOST_DRAFT_OPERANDS] = {0};
    for (unsigned i = 0; i < statement->count; i++) {
        if (statement->operands[i].use != USE_INPUT && statement->operands[i].use != USE_LABEL)
            numbers[i] = list_operand(statement, list, i, "=");
    }
    for (unsigned i = 0; i < statement->count; i++) {
        const struct draft_operand *operand = &statement->operands[i];
        if (operand->use == USE_INPUT || operand->is_memory) {
            list_operand(statement, list, i, "");
        } else if (operand->use == USE_UPDATE) {
            g_string_append_printf(list->constraints, "%u,", numbers[i]);
            list_argument(statement, list, operand->value, false);
            list->count++;
        }
    }
    for (unsigned i = 0; i < statement->count; i++) {
        if (statement->operands[i].use == USE_LABEL)
            list_operand(statement, list, i, "");
    }
}

static void add_attribute(const asm_draft *statement, call_plan *plan, const char *text) {
    g_ptr_array_add(plan->function_attributes, ir_attribute_from_text(statement->m->context, text));
}

call_plan *asm_call(asm_draft *statement) {
    mutation *m = statement->m;
    g_autoptr(GString) constraints = g_string_new(NULL);
    g_autoptr(GPtrArray) results = g_ptr_array_new();
    struct listing list = {call_plan_new(NULL, NULL), constraints, results, 0};
    list_operands(statement, &list);
    if (rng_percent(m->rng, 20))
        g_string_append(statement->clobbers, "~{memory},");
    g_string_append_printf(constraints, "%s~{flags}", statement->clobbers->str);
    struct inline_asm assembly = {statement->text->str, constraints->str,
                                  .can_unwind = statement->can_unwind};
    assembly.has_side_effects = !results->len || rng_percent(m->rng, 40);
    assembly.aligns_stack = rng_percent(m->rng, 10);
    call_plan_set_assembly(list.plan, m->context, &assembly, results);
    if (!statement->can_unwind)
        add_attribute(statement, list.plan, "nounwind");
    if (!assembly.has_side_effects && !strchr(constraints->str, '*') &&
        !strstr(constraints->str, "memory"))
        add_attribute(statement, list.plan, "memory(none)");
    if (m->families & FAMILY_BIT(FAMILY_STATEPOINT) || module_uses_gc(m->module))
        add_attribute(statement, list.plan, "\"gc-leaf-function\"");
    return list.plan;
}

void asm_observe(const asm_draft *statement, LLVMValueRef result) {
    mutation *m = statement->m;
    LLVMValueRef values[MOST_DRAFT_OPERANDS];
    unsigned count = 0;
    LLVMTypeRef type = LLVMTypeOf(result);
    for (; ir_is_aggregate(type) && count < ir_element_count(type); count++)
        values[count] = LLVMBuildExtractValue(m->builder, result, count, "");
    if (!count && !is_void(type))
        values[count++] = result;
    for (unsigned i = 0; i < statement->count; i++) {
        const struct draft_operand *operand = &statement->operands[i];
        if (operand->address && operand->use == USE_UPDATE)
            values[count++] = LLVMBuildLoad2(m->builder, statement->type, operand->address, "");
    }
    observe_payloads(m, values, count);
}

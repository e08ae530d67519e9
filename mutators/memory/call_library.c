// Calls of <string.h> and the printf family, on texts that the optimizer knows wholly, partly or
// not at all. The texts share a small alphabet, so that searches and comparisons go both ways.
#include "mutators/toolkit/control_flow/loops.h"
#include "mutators/toolkit/memory/addresses.h"
#include "mutators/toolkit/memory/libc.h"

#include <string.h>

enum { MAX_TEXT = 14, DESTINATION_SIZE = 64, MAX_ARGUMENTS = 4 };

enum result { ORDER, EQUALITY, LENGTH, POSITION, COPY };

// Parameters: d is the destination, s a string, b a block, c a character, f a format and its
// argument, n a length within the blocks or the destination, and l any length.
static const struct function {
    const char *name, *parameters;
    enum result result;
} functions[] = {
    {"strlen", "s", LENGTH},      {"strnlen", "sl", LENGTH},    {"strnlen", "bn", LENGTH},
    {"strspn", "ss", LENGTH},     {"strcspn", "ss", LENGTH},    {"strcmp", "ss", ORDER},
    {"strcmp", "ss", ORDER},      {"strncmp", "ssl", ORDER},    {"strncmp", "ssl", ORDER},
    {"strncmp", "bbn", ORDER},    {"memcmp", "bbn", ORDER},     {"memcmp", "bbn", ORDER},
    {"bcmp", "bbn", EQUALITY},    {"strchr", "sc", POSITION},   {"strchr", "sc", POSITION},
    {"strrchr", "sc", POSITION},  {"memchr", "bcn", POSITION},  {"memchr", "bcn", POSITION},
    {"memchr", "bcn", POSITION},  {"memrchr", "bcn", POSITION}, {"memrchr", "bcn", POSITION},
    {"strstr", "ss", POSITION},   {"strpbrk", "ss", POSITION},  {"strcpy", "ds", POSITION},
    {"stpcpy", "ds", POSITION},   {"strncpy", "dsn", POSITION}, {"strncpy", "dbn", POSITION},
    {"stpncpy", "dsn", POSITION}, {"strcat", "ds", POSITION},   {"strncat", "dsl", POSITION},
    {"mempcpy", "dbn", POSITION}, {"memmove", "dbn", POSITION}, {"memset", "dcn", POSITION},
    {"strdup", "s", COPY},        {"strndup", "sl", COPY},      {"sprintf", "df", LENGTH},
    {"snprintf", "dnf", LENGTH},  {"snprintf", "dnf", LENGTH},  {"printf", "f", LENGTH},
};

struct texts {
    struct memory_model model;
    char base_text[MAX_TEXT]; // That each text is a variation of.
    char alphabet[4];
    LLVMValueRef destination;
    unsigned room; // In the smallest block of the call that is being built.
};

static char letter(struct texts *t) {
    return rng_percent(t->model.m->rng, 7) ? '\0' : RNG_PICK(t->model.m->rng, t->alphabet);
}

static LLVMValueRef constant_global(mutation *m, LLVMValueRef initializer) {
    LLVMValueRef global = new_global(m, "text", initializer);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

static LLVMValueRef random_bytes(struct texts *t, unsigned size, bool is_terminated) {
    mutation *m = t->model.m;
    char bytes[MAX_TEXT];
    unsigned changes = rng_percent(m->rng, 60) ? 10 : 70;
    for (unsigned i = 0; i < size; i++) {
        bytes[i] = t->base_text[i];
        if (rng_percent(m->rng, changes))
            bytes[i] = letter(t);
    }
    if (is_terminated)
        bytes[size - 1] = '\0';
    return LLVMConstStringInContext(m->context, bytes, size, true);
}

// Alone, or as a field between others.
static LLVMValueRef constant_text(struct texts *t, unsigned size, bool is_terminated) {
    mutation *m = t->model.m;
    LLVMValueRef bytes = random_bytes(t, size, is_terminated);
    if (rng_percent(m->rng, 85))
        return constant_global(m, bytes);
    LLVMValueRef fields[] = {random_bytes(t, 2, false), bytes, NULL};
    fields[2] = random_bytes(t, 3, true);
    return byte_address(
        m, constant_global(m, LLVMConstStructInContext(m->context, fields, 3, false)), 2);
}

static LLVMValueRef character(struct texts *t) {
    mutation *m = t->model.m;
    LLVMTypeRef i32 = int_type(m, 32);
    unsigned roll = rng_below(m->rng, 100);
    int64_t beyond = rng_percent(m->rng, 80) ? 0 : 256 * ((int64_t)rng_below(m->rng, 4) - 1);
    LLVMValueRef known = int_constant(i32, (uint8_t)letter(t) + beyond);
    if (roll < 40)
        return known;
    if (roll < 50)
        return variable_value(m, i32);
    if (roll < 65)
        return LLVMBuildXor(m->builder, small_number(m, i32, 3), known, "");
    LLVMValueRef other = int_constant(i32, rng_percent(m->rng, 30) ? beyond : letter(t));
    other = roll < 85 ? opaque_constant(m, other) : other;
    return LLVMBuildSelect(m->builder, any_condition(m), known, other, "");
}

// A known or an unknown text with one byte that follows the input.
static LLVMValueRef changing_text(struct texts *t, unsigned size, bool is_terminated) {
    mutation *m = t->model.m;
    LLVMValueRef bytes = random_bytes(t, size, is_terminated), text;
    if (rng_percent(m->rng, 65)) {
        text = new_global(m, "text", bytes);
    } else {
        text = new_stack_slot(m, LLVMTypeOf(bytes));
        LLVMBuildMemCpy(m->builder, text, 1, constant_global(m, bytes), 1,
                        int_constant(int_type(m, 64), size));
    }
    if (size > is_terminated && rng_percent(m->rng, 65)) {
        LLVMValueRef byte = LLVMBuildTrunc(m->builder, character(t), int_type(m, 8), "");
        LLVMBuildStore(m->builder, byte,
                       byte_address(m, text, rng_below(m->rng, size - is_terminated)));
    }
    return text;
}

static unsigned text_size(mutation *m) {
    return rng_between(m->rng, 1, rng_percent(m->rng, 60) ? 5 : MAX_TEXT);
}

static LLVMValueRef any_text(struct texts *t, bool is_terminated) {
    mutation *m = t->model.m;
    unsigned size = text_size(m), roll = rng_below(m->rng, 100);
    LLVMValueRef text = (roll < 35 ? changing_text : constant_text)(t, size, is_terminated);
    if (roll >= 88) {
        unsigned other_size = text_size(m);
        LLVMValueRef other = constant_text(t, other_size, is_terminated);
        text = LLVMBuildSelect(m->builder, any_condition(m), text, other, "");
        size = MIN(size, other_size);
    }
    if (rng_percent(m->rng, 20)) {
        unsigned skipped = rng_below(m->rng, size);
        text = byte_address(m, text, skipped);
        size -= skipped;
    }
    if (size > LAST_INDEX && rng_percent(m->rng, 25)) {
        LLVMValueRef path[] = {int_constant(int_type(m, 64), 0), model_index(&t->model)};
        LLVMTypeRef element =
            int_type(m, size > 2 * LAST_INDEX && rng_percent(m->rng, 25) ? 16 : 8);
        bool is_array = rng_percent(m->rng, 50);
        text = LLVMBuildInBoundsGEP2(m->builder, is_array ? LLVMArrayType2(element, size) : element,
                                     text, path + !is_array, 1 + is_array, "");
        size -= LAST_INDEX * ir_lane_bits(element) / 8;
    }
    if (!is_terminated)
        t->room = MIN(t->room, size);
    return text;
}

static LLVMValueRef length_up_to(mutation *m, unsigned most) {
    LLVMTypeRef i64 = int_type(m, 64);
    if (rng_percent(m->rng, 72))
        return random_constant_within(m, i64, rng_percent(m->rng, 80) && most > 0, (int)most);
    return LLVMBuildURem(m->builder, variable_value(m, i64), int_constant(i64, most + 1), "");
}

static LLVMValueRef any_length(mutation *m) {
    LLVMValueRef length = length_up_to(m, rng_percent(m->rng, 70) ? 5 : MAX_TEXT + 2);
    if (rng_percent(m->rng, 88))
        return length;
    unsigned bit = 8U << rng_below(m->rng, 3);
    LLVMValueRef large = mask_constant(int_type(m, 64), bit, bit + 1);
    return LLVMBuildOr(m->builder, length, large, "");
}

static LLVMValueRef destination(struct texts *t) {
    mutation *m = t->model.m;
    if (t->destination)
        return t->destination;
    char bytes[DESTINATION_SIZE];
    memset(bytes, '.', sizeof bytes);
    bytes[rng_below(m->rng, 4)] = bytes[DESTINATION_SIZE - 1] = '\0';
    LLVMValueRef blank = LLVMConstStringInContext(m->context, bytes, sizeof bytes, true);
    t->destination = rng_percent(m->rng, 50) ? new_stack_slot(m, LLVMTypeOf(blank))
                                             : new_global(m, "text", blank);
    LLVMBuildMemCpy(m->builder, t->destination, 1, constant_global(m, blank), 1,
                    int_constant(int_type(m, 64), DESTINATION_SIZE));
    return t->destination;
}

// Returns how many arguments that makes.
static unsigned add_format(struct texts *t, LLVMValueRef *arguments) {
    static const char *const formats[] = {"%s", "%s", "%s\n", "%c", "%c",   "%c\n", "",
                                          "a",  "\n", "ab\n", "%%", "a%%b", "abcde"};
    const char *format = RNG_PICK(t->model.m->rng, formats);
    arguments[0] = ir_string_global(t->model.m->module, "text", format);
    if (format[0] != '%' || format[1] == '%')
        return 1;
    arguments[1] = format[1] == 's' ? any_text(t, true) : character(t);
    return 2;
}

static unsigned build_arguments(struct texts *t, const struct function *function,
                                LLVMValueRef *arguments) {
    mutation *m = t->model.m;
    unsigned count = 0;
    t->room = MAX_TEXT + 2;
    for (const char *kind = function->parameters; *kind; kind++) {
        bool may_reuse = t->destination && function->parameters[0] != 'd';
        if (*kind == 'f')
            return count + add_format(t, arguments + count);
        if (*kind == 'd' || (*kind == 's' && may_reuse && rng_percent(m->rng, 60)))
            arguments[count] = destination(t);
        else if (*kind == 's' || *kind == 'b')
            arguments[count] = any_text(t, *kind == 's');
        else if (*kind == 'c')
            arguments[count] = character(t);
        else
            arguments[count] = *kind == 'n' ? length_up_to(m, t->room) : any_length(m);
        count++;
    }
    return count;
}

static LLVMValueRef call_formatter(mutation *m, const struct function *function,
                                   LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef parameters[MAX_ARGUMENTS];
    unsigned fixed = strlen(function->parameters);
    for (unsigned i = 0; i < fixed; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(int_type(m, 32), parameters, fixed, true);
    return LLVMBuildCall2(m->builder, type, ir_declare(m->module, function->name, type), arguments,
                          count, "");
}

static LLVMValueRef describe_position(mutation *m, LLVMValueRef found, LLVMValueRef start) {
    LLVMTypeRef i64 = int_type(m, 64);
    LLVMValueRef is_null = LLVMBuildIsNull(m->builder, found, "");
    unsigned roll = rng_below(m->rng, 100);
    if (roll < 35)
        return is_null;
    if (roll < 55)
        return LLVMBuildICmp(m->builder, rng_between(m->rng, LLVMIntEQ, LLVMIntNE), found, start,
                             "");
    LLVMValueRef end = LLVMBuildPtrToInt(m->builder, found, i64, "");
    LLVMValueRef offset =
        LLVMBuildSub(m->builder, end, LLVMBuildPtrToInt(m->builder, start, i64, ""), "");
    return LLVMBuildSelect(m->builder, is_null, int_constant(i64, -1), offset, "");
}

static LLVMValueRef describe(mutation *m, enum result result, LLVMValueRef call) {
    switch (result) {
    case ORDER:
    case EQUALITY:
        return test_order(m, call, result == ORDER);
    case POSITION:
        return describe_position(m, call, LLVMGetOperand(call, 0));
    case COPY:
        return call_libc(m, "strlen", int_type(m, 64), &call, 1);
    default:
        if (rng_percent(m->rng, 65))
            return call;
        LLVMValueRef bound = random_constant_within(m, LLVMTypeOf(call), 0, 3);
        return LLVMBuildICmp(m->builder, rng_between(m->rng, LLVMIntEQ, LLVMIntSLE), call, bound,
                             "");
    }
}

static void add_call(struct texts *t) {
    mutation *m = t->model.m;
    const struct function *function = &RNG_PICK(m->rng, functions);
    LLVMValueRef arguments[MAX_ARGUMENTS];
    unsigned count = build_arguments(t, function, arguments);
    LLVMTypeRef type = function->result >= POSITION
                           ? pointer_type(m)
                           : int_type(m, function->result == LENGTH ? 64 : 32);
    bool formats = strchr(function->parameters, 'f'), writes = function->parameters[0] == 'd';
    LLVMValueRef call = formats ? call_formatter(m, function, arguments, count)
                                : call_libc(m, function->name, type, arguments, count);
    if (!(writes || formats) || rng_percent(m->rng, 55))
        take(&t->model, offer(m, describe(m, function->result, call)));
}

static bool rewrite(mutation *m, G_GNUC_UNUSED LLVMValueRef site) {
    static const char letters[] = "aabbccdez019AZ \t\x01\x1f?@\x7f\x80\xfe\xff";
    struct texts t = {.model = {.m = m}};
    for (unsigned i = 0; i < sizeof t.alphabet; i++) {
        t.alphabet[i] = letters[rng_below(m->rng, sizeof letters - 1)];
        if (i > 0 && rng_percent(m->rng, 40))
            t.alphabet[i] = (char)(t.alphabet[i - 1] + 1);
    }
    for (unsigned i = 0; i < MAX_TEXT; i++)
        t.base_text[i] = letter(&t);
    for (unsigned calls = rng_between(m->rng, 1, 3); calls > 0; calls--)
        add_call(&t);
    if (t.destination)
        observe_memory(m, t.destination, DESTINATION_SIZE / 8);
    flush_sum(&t.model);
    return true;
}

const struct mutator call_library_mutator = {suits_memory_model, rewrite};

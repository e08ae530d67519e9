// The printf family. Arguments are read from the va_list, and the host's printf formats each one.
#include "oracles/interpreter/calls/varargs.h"
#include "oracles/interpreter/machine/library.h"
#include "oracles/interpreter/ops/floats.h"

struct conversion {
    char flags[8];
    int width, precision; // A negative precision is none.
    unsigned bits;        // Of an integer argument.
    bool has_length, is_long_double;
    char letter;
};

struct printer {
    struct machine *vm;
    struct va_cursor arguments;
    const char *next; // In the format.
    GString *out;
};

static void check_length(struct machine *vm, uint64_t length) {
    if (length > OUTPUT_LIMIT)
        vm_stop(vm, VERDICT_TOO_LONG, "it prints more than %d MiB", OUTPUT_LIMIT >> 20);
}

static void print(struct machine *vm, const char *text, uint64_t length) {
    GString *output = vm->result->behaviour.output;
    check_length(vm, output->len + length);
    vm_charge(vm, length / 4);
    g_string_append_len(output, text, (gssize)length);
}

static uint64_t next_integer(struct printer *printer, unsigned bits) {
    cell value;
    vm_next_vararg(printer->vm, &printer->arguments, vm_integer_type(printer->vm, bits), &value);
    return vm_fixed(printer->vm, &value, "the output");
}

static int parse_number(struct printer *printer) {
    int64_t number = 0;
    if (*printer->next == '*') {
        printer->next++;
        number = sign_extend(next_integer(printer, 32), 32);
    } else {
        for (; g_ascii_isdigit(*printer->next) && number <= OUTPUT_LIMIT; printer->next++)
            number = 10 * number + (*printer->next - '0');
    }
    check_length(printer->vm, ABS(number));
    return (int)number;
}

static struct conversion parse_conversion(struct printer *printer) {
    static const struct {
        const char *text;
        unsigned bits;
    } lengths[] = {{"hh", 8}, {"h", 16}, {"ll", 64}, {"l", 64}, {"j", 64},
                   {"z", 64}, {"t", 64}, {"L", 64},  {"", 32}};
    struct conversion conversion = {.precision = -1};
    for (; *printer->next && strchr("-+ #0", *printer->next); printer->next++) {
        if (!strchr(conversion.flags, *printer->next))
            conversion.flags[strlen(conversion.flags)] = *printer->next;
    }
    conversion.width = parse_number(printer);
    if (*printer->next == '.') {
        printer->next++;
        conversion.precision = parse_number(printer);
    }
    unsigned length = 0;
    while (!g_str_has_prefix(printer->next, lengths[length].text))
        length++;
    conversion.bits = lengths[length].bits;
    conversion.has_length = *lengths[length].text;
    conversion.is_long_double =
        *lengths[length].text == 'L' || g_str_equal(lengths[length].text, "ll");
    printer->next += strlen(lengths[length].text);
    conversion.letter = *printer->next++;
    return conversion;
}

// Appends one value, which follows the width and the precision among the arguments.
static void append(struct printer *printer, const struct conversion *conversion, const char *length,
                   ...) {
    char format[32];
    g_snprintf(format, sizeof format, "%%%s*.*%s%c", conversion->flags, length, conversion->letter);
    va_list arguments;
    va_start(arguments, length);
    g_string_append_vprintf(printer->out, format, arguments);
    va_end(arguments);
}

static void convert_real(struct printer *printer, const struct conversion *c) {
    struct machine *vm = printer->vm;
    const struct type *type = vm_type(
        vm, (c->is_long_double ? LLVMX86FP80TypeInContext : LLVMDoubleTypeInContext)(vm->context));
    cell lane[2];
    vm_next_vararg(vm, &printer->arguments, type, lane);
    const struct real real = real_of(type, lane);
    const unsigned classes = vm_float_classes(type->format, real);
    // A NaN shows only its sign.
    for (unsigned i = 0;
         i < type->words && (classes & ~CLASS_NAN || real.unfixed & sign_bit(type->format)); i++)
        vm_fixed(vm, &lane[i], "the output");
    const union {
        uint128 bits;
        double narrow;
        long double wide;
    } number = {real.bits};
    if (c->is_long_double)
        append(printer, c, "L", c->width, c->precision, number.wide);
    else
        append(printer, c, "", c->width, c->precision, number.narrow);
}

static void convert_text(struct printer *printer, const struct conversion *c) {
    struct machine *vm = printer->vm;
    if (c->letter == 'c') {
        g_string_append_c(g_string_truncate(vm->text, 0), (char)next_integer(printer, 8));
    } else {
        cell pointer;
        vm_next_vararg(vm, &printer->arguments, vm_pointer_type(vm), &pointer);
        vm_read_text(vm, &pointer, c->precision < 0 ? UINT64_MAX : (uint64_t)c->precision,
                     vm->text);
    }
    const int padding = MAX(ABS(c->width) - (int64_t)vm->text->len, 0);
    const bool pads_right = c->width < 0 || strchr(c->flags, '-');
    g_string_append_printf(printer->out, "%*s", pads_right ? 0 : padding, "");
    g_string_append_len(printer->out, vm->text->str, (gssize)vm->text->len);
    g_string_append_printf(printer->out, "%*s", pads_right ? padding : 0, "");
}

static void convert(struct printer *printer) {
    vm_charge(printer->vm, 16);
    const struct conversion c = parse_conversion(printer);
    if (c.letter == '%')
        g_string_append_c(printer->out, '%');
    else if (c.letter == 'd' || c.letter == 'i')
        append(printer, &c, "l", c.width, c.precision,
               sign_extend(next_integer(printer, c.bits), c.bits));
    else if (c.letter && strchr("uoxX", c.letter))
        append(printer, &c, "l", c.width, c.precision, next_integer(printer, c.bits));
    else if (c.letter && strchr("fFeEgGaA", c.letter))
        convert_real(printer, &c);
    else if ((c.letter == 'c' || c.letter == 's') && !c.has_length)
        convert_text(printer, &c);
    else if (c.letter == 'p')
        append(printer, &c, "", c.width, c.precision, GSIZE_TO_POINTER(next_integer(printer, 64)));
    else
        vm_unsupported(printer->vm, "the interpreter does not model this conversion of printf");
}

struct object *vm_new_stdout(struct machine *vm) {
    struct object *variable = vm_new_object(vm, OBJECT_GLOBAL, sizeof(void *), sizeof(void *));
    vm_give_storage(vm, variable);
    variable->obstacles |= OBSTACLE_CONSTANT;
    vm->stream = vm_new_object(vm, OBJECT_OPAQUE, 1, 1);
    const cell stream = pointer_to(vm->stream, 0);
    vm_write(vm, (struct place){variable, 0, false}, vm_pointer_type(vm), &stream);
    return variable;
}

static void check_stream(struct machine *vm, const cell *stream) {
    if (!vm->stream || vm_object(vm, stream) != vm->stream || stream->bits)
        vm_unsupported(vm, "the interpreter models no stream but stdout");
}

void op_printf(struct machine *vm, const struct op *op) {
    if (op->code & PRINT_TO_STREAM)
        check_stream(vm, vm_in(vm, op, 0));
    const unsigned position =
        !!(op->code & (PRINT_TO_MEMORY | PRINT_TO_STREAM)) + !!(op->code & PRINT_BOUNDED);
    const cell *list = op->code & PRINT_FROM_LIST ? vm_in(vm, op, position + 1) : NULL;
    cell target = *vm_in(vm, op, 0);
    if (op->code & PRINT_TO_MEMORY) // C makes it `restrict`.
        vm_derive_argument(vm, &target, ARG_NOALIAS, NULL, 0);
    vm_read_text(vm, vm_in(vm, op, position), UINT64_MAX, vm->other_text);
    struct printer printer = {vm, list ? vm_load_va_list(vm, list) : vm_first_vararg(vm),
                              vm->other_text->str, g_string_truncate(vm->printed, 0)};
    while (*printer.next) {
        if (*printer.next++ == '%')
            convert(&printer);
        else
            g_string_append_c(printer.out, printer.next[-1]);
        check_length(vm, printer.out->len);
    }
    if (list)
        vm_end_va_list(vm, list);
    *vm_out(vm, op) = fixed_cell(printer.out->len);
    if (!(op->code & PRINT_TO_MEMORY)) {
        print(vm, printer.out->str, printer.out->len);
        return;
    }
    vm_charge(vm, printer.out->len / 4);
    const uint64_t room =
        op->code & PRINT_BOUNDED ? vm_fixed(vm, vm_in(vm, op, 1), "a length") : UINT64_MAX;
    if (room) {
        g_string_truncate(printer.out, room - 1);
        vm_store_text(vm, &target, printer.out->str, printer.out->len + 1);
    }
}

void op_puts(struct machine *vm, const struct op *op) {
    vm_read_text(vm, vm_in(vm, op, 0), UINT64_MAX, vm->text);
    if (op->code & PRINT_TO_STREAM)
        check_stream(vm, vm_in(vm, op, 1));
    else
        g_string_append_c(vm->text, '\n');
    print(vm, vm->text->str, vm->text->len);
    *vm_out(vm, op) = (cell){0, INT32_MAX, 0, CELL_UNFIXED}; // Any number that is not negative.
}

void op_putchar(struct machine *vm, const struct op *op) {
    if (op->code & PRINT_TO_STREAM)
        check_stream(vm, vm_in(vm, op, 1));
    const uint8_t byte = vm_fixed(vm, vm_in(vm, op, 0), "the output");
    print(vm, (const char *)&byte, 1);
    *vm_out(vm, op) = fixed_cell(byte);
}

void op_fwrite(struct machine *vm, const struct op *op) {
    check_stream(vm, vm_in(vm, op, 3));
    const uint64_t count = vm_fixed(vm, vm_in(vm, op, 2), "a length");
    const uint128 size = (uint128)count * vm_fixed(vm, vm_in(vm, op, 1), "a length");
    for (uint64_t i = 0; i < size; i++) {
        const uint8_t byte = vm_read_byte(vm, vm_in(vm, op, 0), i);
        print(vm, (const char *)&byte, 1);
    }
    *vm_out(vm, op) = fixed_cell(size ? count : 0);
}

void op_fflush(struct machine *vm, const struct op *op) {
    if (!is_null(vm_in(vm, op, 0)))
        check_stream(vm, vm_in(vm, op, 0));
    *vm_out(vm, op) = fixed_cell(0);
}

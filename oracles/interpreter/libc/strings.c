// The functions of <string.h>.
#include "oracles/interpreter/machine/library.h"
#include "oracles/interpreter/ops/ops.h"

static cell advanced(const cell *pointer, uint64_t offset) {
    cell result = *pointer;
    result.bits += offset;
    return result;
}

uint8_t vm_read_byte(struct machine *vm, const cell *pointer, uint64_t offset) {
    const cell address = advanced(pointer, offset);
    const struct place from = vm_access(vm, &address, 1, 1, ACCESS_READ);
    vm_charge(vm, 1);
    if (!from.reads_poison && from.object->states[from.offset] == BYTE_FIXED)
        return from.object->data[from.offset];
    cell byte;
    vm_read(vm, from, vm_integer_type(vm, 8), &byte);
    vm_guess_if(vm, true); // The result may be only poison.
    return vm_fixed(vm, &byte, "a byte that the library reads");
}

void vm_read_text(struct machine *vm, const cell *pointer, uint64_t limit, GString *text) {
    g_string_truncate(text, 0);
    for (uint8_t byte; text->len < limit && (byte = vm_read_byte(vm, pointer, text->len));)
        g_string_append_c(text, (char)byte);
}

void vm_store_text(struct machine *vm, const cell *pointer, const char *text, uint64_t size) {
    if (size)
        vm_write_text(vm_access(vm, pointer, size, 1, ACCESS_WRITE), text, size);
}

static uint64_t limit_of(struct machine *vm, const struct op *op, unsigned position) {
    return op->code & TEXT_BOUNDED ? vm_fixed(vm, vm_in(vm, op, position), "a length") : UINT64_MAX;
}

void op_strlen(struct machine *vm, const struct op *op) {
    vm_read_text(vm, vm_in(vm, op, 0), limit_of(vm, op, 1), vm->text);
    *vm_out(vm, op) = fixed_cell(vm->text->len);
}

// A function without a length needs whole strings, even where an early byte gives the answer.
static void require_terminator(struct machine *vm, const struct op *op, unsigned position) {
    if (!(op->code & TEXT_BOUNDED))
        vm_read_text(vm, vm_in(vm, op, position), UINT64_MAX, vm->text);
}

// Only the sign of the result is fixed, and for bcmp not even that.
void op_strcmp(struct machine *vm, const struct op *op) {
    const uint64_t limit = limit_of(vm, op, 2);
    const bool is_block = op->code & TEXT_IS_BLOCK;
    require_terminator(vm, op, 0);
    require_terminator(vm, op, 1);
    int order = 0;
    for (uint64_t i = 0; i < limit; i++) {
        const int left = vm_read_byte(vm, vm_in(vm, op, 0), i),
                  right = vm_read_byte(vm, vm_in(vm, op, 1), i);
        order = order ? order : left - right;
        if (!is_block && (order || !left))
            break;
    }
    const cell any_order = {0, UINT32_MAX, 0, CELL_NONZERO};
    const cell this_order = {order < 0 ? UINT64_C(1) << 31 : 0, INT32_MAX, 0, CELL_NONZERO};
    *vm_out(vm, op) = !order ? fixed_cell(0) : op->code & TEXT_NEGATED ? any_order : this_order;
}

void op_strcpy(struct machine *vm, const struct op *op) {
    const uint64_t limit = limit_of(vm, op, 2);
    const cell *source = vm_in(vm, op, 1);
    cell target = *vm_in(vm, op, 0);
    if (op->code & TEXT_APPENDS) {
        vm_read_text(vm, &target, UINT64_MAX, vm->text);
        target.bits += vm->text->len;
    }
    vm_read_text(vm, source, limit, vm->text);
    const uint64_t length = vm->text->len;
    const uint64_t size =
        (op->code & (TEXT_BOUNDED | TEXT_APPENDS)) == TEXT_BOUNDED ? limit : length + 1;
    if (size) {
        const struct place to = vm_access(vm, &target, size, 1, ACCESS_WRITE);
        if (to.object == vm_object(vm, source) &&
            to.offset < source->bits + MIN(length + 1, limit) && source->bits < to.offset + size)
            vm_undefined(vm, "it copies a string over itself");
        vm_set_bytes(vm, to, size, &(cell){0});
        vm_write_text(to, vm->text->str, length);
    }
    *vm_out(vm, op) = op->code & TEXT_RETURNS_END ? advanced(&target, length) : *vm_in(vm, op, 0);
}

void op_strchr(struct machine *vm, const struct op *op) {
    const uint8_t wanted = vm_fixed(vm, vm_in(vm, op, 1), "a character");
    const uint64_t limit = limit_of(vm, op, 2);
    require_terminator(vm, op, 0);
    *vm_out(vm, op) = fixed_cell(0);
    for (uint64_t i = 0; i < limit; i++) {
        const uint8_t byte = vm_read_byte(vm, vm_in(vm, op, 0), i);
        if (byte == wanted)
            *vm_out(vm, op) = advanced(vm_in(vm, op, 0), i);
        if ((byte == wanted && !(op->code & TEXT_BACKWARDS)) ||
            (!byte && !(op->code & TEXT_IS_BLOCK)))
            break;
    }
}

static void read_both(struct machine *vm, const struct op *op) {
    vm_read_text(vm, vm_in(vm, op, 0), UINT64_MAX, vm->text);
    vm_read_text(vm, vm_in(vm, op, 1), UINT64_MAX, vm->other_text);
}

void op_strstr(struct machine *vm, const struct op *op) {
    read_both(vm, op);
    const char *found = strstr(vm->text->str, vm->other_text->str);
    *vm_out(vm, op) = found ? advanced(vm_in(vm, op, 0), found - vm->text->str) : fixed_cell(0);
}

void op_strspn(struct machine *vm, const struct op *op) {
    read_both(vm, op);
    const size_t span =
        (op->code & TEXT_NEGATED ? strcspn : strspn)(vm->text->str, vm->other_text->str);
    if (op->code & TEXT_RETURNS_END)
        *vm_out(vm, op) = span < vm->text->len ? advanced(vm_in(vm, op, 0), span) : fixed_cell(0);
    else
        *vm_out(vm, op) = fixed_cell(span);
}

void op_strdup(struct machine *vm, const struct op *op) {
    vm_read_text(vm, vm_in(vm, op, 0), limit_of(vm, op, 1), vm->text);
    *vm_out(vm, op) = pointer_to(vm_new_object(vm, OBJECT_MALLOC, vm->text->len + 1, 1), 0);
    vm_store_text(vm, vm_out(vm, op), vm->text->str, vm->text->len + 1);
}

void op_mempcpy(struct machine *vm, const struct op *op) {
    op_memcpy(vm, op);
    vm_out(vm, op)->bits += vm_in(vm, op, 2)->bits;
}

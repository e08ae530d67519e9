// strtol, ffs and their kin. They are modelled here, and not only in library/, because LLVM folds
// calls of them.
#include "oracles/interpreter/machine/library.h"

#include <errno.h>

enum { LARGEST_BASE = 36 };

// The host's strtol does the reading.
void op_text_to_integer(struct machine *vm, const struct op *op) {
    const bool has_base = op->code & NUMBER_HAS_BASE;
    const uint64_t base = has_base ? vm_fixed(vm, vm_in(vm, op, 2), "a base") : 10;
    if (base == 1 || base > LARGEST_BASE)
        vm_unsupported(vm, "it reads a number in a base that C does not have");
    cell position = *vm_in(vm, op, 0);
    vm_read_text(vm, &position, UINT64_MAX, vm->text);
    const char *text = vm->text->str;
    char *end;
    errno = 0;
    const uint64_t value = op->code & NUMBER_IS_UNSIGNED
                               ? g_ascii_strtoull(text, &end, base)
                               : (uint64_t)g_ascii_strtoll(text, &end, base);
    const unsigned bits = op->type->bits;
    if (!has_base && (errno == ERANGE || sign_extend(value, bits) != (int64_t)value))
        vm_undefined(vm, "it reads a number that does not fit the result");
    position.bits += end - text;
    if (has_base && !is_null(vm_in(vm, op, 1)))
        vm_store(vm, vm_in(vm, op, 1), vm_pointer_type(vm), sizeof(void *), &position);
    *vm_out(vm, op) = fixed_cell(value & low_bits(bits));
}

void op_first_set_bit(struct machine *vm, const struct op *op) {
    const uint64_t value = vm_fixed(vm, vm_in(vm, op, 0), "the argument of ffs");
    *vm_out(vm, op) = fixed_cell(__builtin_ffsll((long long)value));
}

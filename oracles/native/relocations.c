#include "oracles/native/relocations.h"

#include "support/error.h"

#include <elf.h>

// For instructions with APX prefixes; newer than glibc's header.
enum { CODE_4_GOTPCRELX = 43, CODE_4_GOTTPOFF = 44, CODE_6_GOTTPOFF = 50 };

enum term {
    ZERO,
    PLACE,
    SYMBOL,
    SYMBOL_SIZE,
    ENTRY,
    TABLE,
    THREAD_OFFSET,
    THREAD_OFFSET_ENTRY,
    THREAD_DATA,
    THREAD_DATA_ENTRY,
};

// Each relocation stores plus + addend - minus.
static const struct formula {
    unsigned bytes;
    enum term plus, minus;
} formulas[] = {
    [R_X86_64_64] = {8, SYMBOL, ZERO},
    [R_X86_64_32] = {4, SYMBOL, ZERO},
    [R_X86_64_32S] = {4, SYMBOL, ZERO},
    [R_X86_64_16] = {2, SYMBOL, ZERO},
    [R_X86_64_8] = {1, SYMBOL, ZERO},
    [R_X86_64_PC64] = {8, SYMBOL, PLACE},
    [R_X86_64_PC32] = {4, SYMBOL, PLACE},
    [R_X86_64_PC16] = {2, SYMBOL, PLACE},
    [R_X86_64_PC8] = {1, SYMBOL, PLACE},
    [R_X86_64_PLT32] = {4, SYMBOL, PLACE},
    [R_X86_64_PLTOFF64] = {8, SYMBOL, TABLE},
    [R_X86_64_GOTOFF64] = {8, SYMBOL, TABLE},
    [R_X86_64_GOT32] = {4, ENTRY, TABLE},
    [R_X86_64_GOT64] = {8, ENTRY, TABLE},
    [R_X86_64_GOTPLT64] = {8, ENTRY, TABLE},
    [R_X86_64_GOTPC32] = {4, TABLE, PLACE},
    [R_X86_64_GOTPC64] = {8, TABLE, PLACE},
    [R_X86_64_GOTPCREL] = {4, ENTRY, PLACE},
    [R_X86_64_GOTPCREL64] = {8, ENTRY, PLACE},
    [R_X86_64_GOTPCRELX] = {4, ENTRY, PLACE},
    [R_X86_64_REX_GOTPCRELX] = {4, ENTRY, PLACE},
    [CODE_4_GOTPCRELX] = {4, ENTRY, PLACE},
    [R_X86_64_SIZE32] = {4, SYMBOL_SIZE, ZERO},
    [R_X86_64_SIZE64] = {8, SYMBOL_SIZE, ZERO},
    [R_X86_64_TLSGD] = {4, ENTRY, PLACE},
    [R_X86_64_TLSLD] = {4, THREAD_DATA_ENTRY, PLACE},
    [R_X86_64_DTPOFF32] = {4, SYMBOL, THREAD_DATA},
    [R_X86_64_DTPOFF64] = {8, SYMBOL, THREAD_DATA},
    [R_X86_64_TPOFF32] = {4, THREAD_OFFSET, ZERO},
    [R_X86_64_TPOFF64] = {8, THREAD_OFFSET, ZERO},
    [R_X86_64_GOTTPOFF] = {4, THREAD_OFFSET_ENTRY, PLACE},
    [CODE_4_GOTTPOFF] = {4, THREAD_OFFSET_ENTRY, PLACE},
    [CODE_6_GOTTPOFF] = {4, THREAD_OFFSET_ENTRY, PLACE},
};

static bool fits(int64_t value, unsigned type, unsigned bytes) {
    if (type == R_X86_64_32)
        return value == (uint32_t)value;
    return bytes == 8 || (value >> (8 * bytes - 1)) == (value >> 63);
}

bool relocate(const struct relocation *relocation, GError **error) {
    const unsigned type = relocation->type;
    if (type == R_X86_64_NONE)
        return true;
    if (type >= G_N_ELEMENTS(formulas) || !formulas[type].bytes)
        return fail_with(error, "the object has a relocation of type %u", type);

    const uint64_t terms[] = {
        [PLACE] = (uint64_t)relocation->place,
        [SYMBOL] = relocation->entry->address,
        [SYMBOL_SIZE] = relocation->symbol_size,
        [ENTRY] = (uint64_t)relocation->entry,
        [TABLE] = (uint64_t)relocation->table,
        [THREAD_OFFSET] = relocation->entry->thread_offset,
        [THREAD_OFFSET_ENTRY] = (uint64_t)&relocation->entry->thread_offset,
        [THREAD_DATA] = relocation->thread_data->address,
        [THREAD_DATA_ENTRY] = (uint64_t)relocation->thread_data,
    };
    const struct formula *formula = &formulas[type];
    const uint64_t value = terms[formula->plus] + relocation->addend - terms[formula->minus];
    if (!fits((int64_t)value, type, formula->bytes))
        return fail_with(error, "a relocation of type %u is out of range", type);
    memcpy(relocation->place, &value, formula->bytes);
    return true;
}

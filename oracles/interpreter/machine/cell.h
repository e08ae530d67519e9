// How the interpreter holds a value: as an array of cells, one for each 64 bits of each lane of
// each field. A bit is "fixed" if LangRef allows it only one value. Bits of undef, of frozen poison
// and of an address are "unfixed", and a result that depends on them is not compared.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum cell_kind {
    CELL_FIXED,
    // In these four, `tag` is the origin: the number of the instruction that made the value so.
    CELL_POISON,  // All cells of a lane are poison, or none is.
    CELL_UNDEF,   // The unfixed bits may differ at each use.
    CELL_UNFIXED, // The unfixed bits have one value, which LangRef leaves open.
    CELL_NONZERO, // Unfixed but not zero, like the result of strcmp.

    CELL_SELECTOR, // A landing pad's selector or a type id. `bits` identifies it.
    CELL_ORDER,    // A comparison between the pair of objects `tag`; `bits` if the first is lower.
    CELL_DISTANCE, // The difference of addresses in two objects. Unsigned, it is at least `tag`.
    CELL_ADDRESS,  // The address of the object of the provenance `tag`, plus `bits`.
    CELL_NEGATED,  // `bits` minus that address.
};

// Whatever the kind, the bits outside `unfixed` are the real ones, so code that knows nothing of a
// kind may treat it as CELL_UNFIXED. Bits past the value's width are zero in both words.
typedef struct cell {
    uint64_t bits;
    uint64_t unfixed;
    uint32_t tag;
    uint32_t kind;
} cell;

// What a result inherits from its operands: CELL_FIXED, POISON, UNDEF or UNFIXED, and an origin.
struct taint {
    uint32_t kind, origin;
};

// Marks the origin of a value that counts as poison only because it may be.
#define ORIGIN_IS_DOUBTFUL UINT32_C(0x80000000)

typedef unsigned __int128 uint128;
typedef __int128 int128;

// `count` is 0 to 64.
static inline uint64_t low_bits(unsigned count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

// `width` is 1 to 64.
static inline int64_t sign_extend(uint64_t bits, unsigned width) {
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static inline cell fixed_cell(uint64_t bits) {
    return (cell){.bits = bits};
}

static inline cell poison_cell(uint32_t origin) {
    return (cell){.unfixed = UINT64_MAX, .tag = origin, .kind = CELL_POISON};
}

static inline uint32_t cell_origin(const cell *value) {
    return value->kind <= CELL_NONZERO ? value->tag : 0;
}

static inline void taint_add(struct taint *taint, uint32_t kind, uint32_t origin) {
    if (kind > CELL_UNFIXED)
        kind = CELL_UNFIXED;
    if (kind != CELL_FIXED && (taint->kind == CELL_FIXED || kind < taint->kind))
        *taint = (struct taint){kind, origin};
}

static inline void taint_add_cells(struct taint *taint, const cell *cells, uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        taint_add(taint, cells[i].kind, cell_origin(&cells[i]));
}

static inline bool is_partly_poison(const cell *cells, uint64_t count) {
    for (uint64_t i = 1; i < count; i++) {
        if ((cells[i].kind == CELL_POISON) != (cells->kind == CELL_POISON))
            return true;
    }
    return false;
}

static inline struct taint taint_of(const cell *cells, uint64_t count) {
    struct taint taint = {0};
    taint_add_cells(&taint, cells, count);
    return taint;
}

// Neither one number nor poison.
static inline bool is_open(const cell *cells, uint64_t count) {
    return taint_of(cells, count).kind > CELL_POISON;
}

static inline cell tainted_cell(uint64_t bits, uint64_t unfixed, struct taint taint) {
    if (taint.kind == CELL_POISON)
        return poison_cell(taint.origin);
    if (!unfixed)
        return fixed_cell(bits);
    return (cell){bits & ~unfixed, unfixed, taint.origin,
                  taint.kind == CELL_UNDEF ? CELL_UNDEF : CELL_UNFIXED};
}

static inline bool is_null(const cell *pointer) {
    return pointer->kind == CELL_FIXED && pointer->bits == 0;
}

static inline void copy_cells(cell *to, const cell *from, uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        to[i] = from[i];
}

#include "oracles/refinement/numbers.h"

#include "oracles/interpreter/ops/floats.h"

#include <math.h>

enum { CLASS_ATTEMPTS = 40 };

// `value` times 2^shift, with its bits flipped if asked.
static void put_pattern(const struct type *type, int128 value, unsigned shift, bool is_flipped,
                        cell *lane) {
    for (unsigned word = 0; word < type->words; word++) {
        const int distance = (int)(64 * word) - (int)shift;
        const uint64_t bits = distance <= -64 ? 0
                              : distance < 0  ? (uint64_t)value << -distance
                                              : (uint64_t)(value >> MIN(distance, 127));
        lane[word] = fixed_cell((is_flipped ? ~bits : bits) & low_bits(word_bits(type, word)));
    }
}

void put_integer(const struct type *type, int128 value, cell *lane) {
    put_pattern(type, value, 0, false, lane);
}

int128 get_integer(const struct type *type, const cell *lane) {
    if (type->words == 1)
        return sign_extend(lane->bits, type->bits);
    return (int128)((uint128)sign_extend(lane[1].bits, word_bits(type, 1)) << 64 | lane->bits);
}

static uint128 near(struct rng *rng, uint128 value) {
    switch (rng_below(rng, 12)) {
    case 0:
    case 1:
        return value + 1;
    case 2:
    case 3:
        return value - 1;
    case 4:
        return -value;
    case 5:
        return ~value;
    case 6:
        return value + rng_below(rng, 17) - 8;
    default:
        return value;
    }
}

static uint128 any_constant(const struct number_source *from) {
    const struct constants *known = from->constants;
    return known->integer_count ? known->integers[rng_below(from->rng, known->integer_count)] : 1;
}

static void draw_edge(struct rng *rng, const struct type *type, cell *lane) {
    const unsigned roll = rng_below(rng, 9);
    if (roll < 6)
        put_integer(type, (const int[]){0, 0, 1, -1, -1, 2}[roll], lane);
    else
        put_pattern(type, 1, type->bits - 1, roll == 8, lane);
}

static void draw_integer(const struct number_source *from, const struct type *type, cell *lane) {
    struct rng *rng = from->rng;
    const unsigned roll = type->bits <= 2              ? 99
                          : from->style == STYLE_SMALL ? rng_below(rng, 14)
                          : from->style == STYLE_EDGES ? rng_between(rng, 12, 30)
                                                       : rng_below(rng, 100);
    const uint64_t random = rng_next(rng);
    if (roll < 12) {
        put_integer(type,
                    random % (random >> 62                 ? 8
                              : from->style == STYLE_SMALL ? 40
                                                           : type->bits + 2),
                    lane);
    } else if (roll < 14 || (roll >= 30 && roll < 48)) {
        put_integer(type, (int128)near(rng, any_constant(from)), lane);
    } else if (roll < 30) {
        draw_edge(rng, type, lane);
    } else if (roll < 52) { // Where a sum with a constant starts to overflow.
        const uint128 offset = near(rng, any_constant(from));
        put_integer(type, (int128)(((uint128)1 << (MIN(type->bits, 128) - 1)) - offset), lane);
    } else if (roll < 55) {
        const uint128 first = any_constant(from), second = any_constant(from);
        put_integer(type, (int128)near(rng, random & 1 ? first + second : first - second), lane);
    } else if (roll < 67 && from->relative) {
        const uint128 offset = random & 3 ? 0 : any_constant(from);
        put_integer(type, (int128)near(rng, get_integer(type, from->relative) + offset), lane);
    } else if (roll < 78) { // Runs of ones, and powers of two.
        put_pattern(type, (const int[]){1, 1, -1, 3}[random & 3], rng_below(rng, type->bits),
                    random & 4, lane);
    } else if (roll < 82) {
        put_integer(type, -(int128)(random % 16), lane);
    } else if (roll < 88) {
        const int64_t short_one = (int64_t)random >> rng_below(rng, 64);
        put_pattern(type, short_one, rng_percent(rng, 30) ? rng_below(rng, type->bits) : 0, false,
                    lane);
    } else {
        for (unsigned word = 0; word < type->words; word++)
            lane[word] = fixed_cell(rng_next(rng) & low_bits(word_bits(type, word)));
    }
}

static void keep_range(struct rng *rng, const struct type *type,
                       const struct value_promises *promises, cell *lane) {
    const cell *from = promises->ranges + 2 * rng_below(rng, promises->range_count) * type->words;
    const uint64_t mask = low_bits(type->bits),
                   width = (from[type->words].bits - from->bits) & mask;
    if (type->words > 1 || !width)
        copy_cells(lane, from, type->words);
    else if (((lane->bits - from->bits) & mask) >= width)
        lane->bits = (from->bits + (rng_percent(rng, 30) ? width - 1 : lane->bits % width)) & mask;
}

// The fields of a float. The fraction starts at its top bit, whatever the format.
struct fields {
    bool is_negative;
    int exponent; // Biased.
    uint128 fraction;
};

static int top_exponent(const struct float_format *format) {
    return (1 << format->exponent_bits) - 1;
}

static void put_fields(const struct type *type, struct fields fields, cell *lane) {
    const struct float_format *format = type->format;
    const unsigned stored = format->precision - 1;
    const int exponent = CLAMP(fields.exponent, 0, top_exponent(format));
    uint128 bits = fields.fraction >> (128 - stored);
    bits |= (uint128)(format->explicit_one && exponent) << stored;
    bits |= (uint128)exponent << (stored + format->explicit_one);
    put_integer(type, (int128)(bits | (fields.is_negative ? sign_bit(format) : 0)), lane);
}

// Cut short, and kept finite unless the value is not.
static struct fields fields_of(const struct float_format *format, double value) {
    struct fields fields = {.is_negative = signbit(value)};
    int exponent;
    if (!isfinite(value)) {
        fields.exponent = top_exponent(format);
        fields.fraction = isnan(value) ? (uint128)1 << 127 : 0;
    } else if (value != 0) {
        fields.fraction = (uint128)ldexp(frexp(fabs(value), &exponent), 64) << 65;
        fields.exponent = MIN(exponent - 1 + top_exponent(format) / 2, top_exponent(format) - 1);
    }
    return fields;
}

static struct fields special_fields(struct rng *rng, const struct float_format *format) {
    const uint128 last_bit = (uint128)1 << (129 - format->precision), all = ~(uint128)0;
    const int top = top_exponent(format);
    const struct fields specials[] = {
        {false, 0, 0},     {false, 0, 0},          {false, top / 2, 0},
        {false, top, 0},   {false, top, 0},        {false, top, (uint128)1 << 127},
        {false, top, all}, {false, top, last_bit}, {false, top - 1, all},
        {false, 1, 0},     {false, 0, all},        {false, 0, last_bit},
    };
    return RNG_PICK(rng, specials);
}

static void draw_float(const struct number_source *from, const struct type *type, cell *lane) {
    static const int edges[] = {7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64, 127, 128, -14, -24, -126};
    struct rng *rng = from->rng;
    const struct float_format *format = type->format;
    const struct constants *known = from->constants;
    const unsigned roll = from->style == STYLE_SMALL   ? 0
                          : from->style == STYLE_EDGES ? 20
                                                       : rng_below(rng, 100);
    const uint128 random = (uint128)rng_next(rng) << 64;
    struct fields fields;
    if (roll < 15) {
        fields = fields_of(format, rng_below(rng, 17) / 2.0);
    } else if (roll < 45) {
        fields = special_fields(rng, format);
    } else if (roll < 57 && from->relative) {
        copy_cells(lane, from->relative, type->words);
        lane[type->words - 1].bits ^= (uint64_t)rng_percent(rng, 30) << (type->bits - 1) % 64;
        return;
    } else if (roll < 70 && (known->real_count || known->integer_count)) {
        fields =
            fields_of(format, known->real_count ? known->reals[rng_below(rng, known->real_count)]
                                                : (double)(int128)any_constant(from));
    } else if (roll < 80) { // Where narrower floats and integers end.
        fields = (struct fields){false, top_exponent(format) / 2 + RNG_PICK(rng, edges), 0};
        fields.exponent = MIN(fields.exponent, top_exponent(format) - 1);
    } else {
        const int exponent = roll < 90 ? top_exponent(format) / 2 + (int)rng_below(rng, 12) - 4
                                       : (int)rng_below(rng, top_exponent(format));
        fields = (struct fields){false, exponent, random | rng_next(rng)};
    }
    fields.is_negative ^= rng_percent(rng, roll >= 57 && roll < 70 ? 15 : 40);
    put_fields(type, fields, lane);
    // A neighbour. The stored leading one of x86_fp80 would need care.
    if (roll >= 57 && roll < 80 && !format->explicit_one && fields.exponent > 0 &&
        rng_percent(rng, 40))
        put_integer(type,
                    (int128)((uint128)get_integer(type, lane) + (rng_percent(rng, 50) ? 1 : -1)),
                    lane);
}

void draw_scalar(const struct number_source *from, const struct type *type,
                 const struct value_promises *promises, cell *lane) {
    if (type->kind == TYPE_INTEGER) {
        draw_integer(from, type, lane);
        if (promises->promises & PROMISE_RANGE && promises->range_count)
            keep_range(from->rng, type, promises, lane);
        return;
    }
    struct number_source wider = *from;
    for (unsigned attempt = 0; attempt < CLASS_ATTEMPTS; attempt++, wider.style = STYLE_MIXED) {
        draw_float(&wider, type, lane);
        if (!(vm_float_classes(type->format, real_of(type, lane)) & promises->excluded_classes))
            return;
    }
}

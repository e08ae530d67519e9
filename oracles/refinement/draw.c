#include "oracles/refinement/draw.h"

enum {
    ROOMY_SIZE = 256,
    VAST_SIZE = 2048,
    ROOMY_ALIGNMENT = 64,
    LARGEST_SIZE = 1 << 16,
    PICK_ATTEMPTS = 6
};

bool may_be_poison(const struct lane *lane) {
    return lane->role == ROLE_VALUE &&
           !(lane->promises->promises &
             (PROMISE_NOUNDEF | PROMISE_DEREFERENCEABLE | PROMISE_DEREFERENCEABLE_OR_NULL)) &&
           !lane->promises->pointee;
}

static uint64_t promised_size(const struct value_promises *promises) {
    return MAX(MAX(promises->dereferenceable, promises->dereferenceable_or_null),
               promises->pointee ? promises->pointee->stride : 0);
}

static struct extent make_extent(uint64_t lead, uint64_t size, uint64_t alignment) {
    alignment = CLAMP(alignment, 1, LARGEST_SIZE);
    return (struct extent){(MIN(lead, LARGEST_SIZE) + alignment - 1) & -alignment,
                           CLAMP(size, 1, LARGEST_SIZE), alignment, false};
}

static uint64_t needed_alignment(const struct region *region) {
    const struct value_promises *promises = region->promises;
    return MAX(MAX(region->alignment, promises->alignment),
               promises->pointee ? promises->pointee->alignment : 1);
}

static struct extent roomy_extent(const struct region *region, uint64_t lead) {
    return make_extent(MAX(region->reach_back, lead),
                       MAX(MAX(region->reach, promised_size(region->promises)), ROOMY_SIZE),
                       MAX(needed_alignment(region), ROOMY_ALIGNMENT));
}

// A buffer that is only just large enough, or aligned enough, shows an access that was speculated.
static struct extent draw_extent(struct drawing *drawing, const struct region *region) {
    struct rng *rng = &drawing->rng;
    const uint64_t promised = promised_size(region->promises);
    const unsigned roll = rng_below(rng, 100);
    if (roll < 6) // For indices of a byte, scaled.
        return make_extent(VAST_SIZE / 2, MAX(roomy_extent(region, 0).size, VAST_SIZE),
                           roomy_extent(region, 0).alignment);
    if (roll < 50 || drawing->pointers == POINTERS_TOGETHER)
        return roomy_extent(region, roll % 4 ? 0 : ROOMY_SIZE / 2);
    const uint64_t size = roll < 60   ? roomy_extent(region, 0).size
                          : roll < 80 ? region->reach
                          : roll < 92 ? rng_below(rng, region->reach + 1)
                                      : 0;
    return make_extent(roll < 80 ? region->reach_back : 0, MAX(size, promised),
                       roll % 8 ? needed_alignment(region) : region->promises->alignment);
}

// Another region for a pointer of this type; 0 if the draw finds none.
static unsigned other_region(struct drawing *drawing, const struct lane *lane, bool first) {
    const struct space *space = drawing->space;
    const unsigned region = first ? 1 : 1 + rng_below(&drawing->rng, space->region_count);
    return region <= space->region_count &&
                   space->regions[region].is_collected == lane->type->holds_reference
               ? region
               : 0;
}

static int64_t draw_offset(struct drawing *drawing, const struct lane *lane) {
    static const unsigned steps[] = {1, 1, 2, 4, 4, 8, 8, 16};
    struct rng *rng = &drawing->rng;
    const uint64_t step = MAX(RNG_PICK(rng, steps), lane->promises->alignment);
    const uint64_t count = rng_below(rng, rng_percent(rng, 75) ? 4 : 32);
    return rng_percent(rng, 40) ? 0 : (int64_t)(step * count % ROOMY_SIZE);
}

static cell draw_pointer(struct drawing *drawing, const struct lane *lane,
                         const struct number_source *numbers) {
    static const struct type word = {.kind = TYPE_INTEGER, .bits = 64, .words = 1, .lanes = 1};
    const struct value_promises *promises = lane->promises;
    const bool needs_object = promises->dereferenceable || promises->pointee;
    const unsigned roll = drawing->pointers == POINTERS_APART      ? 99
                          : drawing->pointers == POINTERS_TOGETHER ? 30
                          : drawing->pointers == POINTERS_AS_NUMBERS
                              ? 20
                              : rng_below(&drawing->rng, 100);
    if (roll < 20 && !needs_object && !(promises->promises & PROMISE_NONNULL))
        return fixed_cell(0);
    if (roll == 20 && !promised_size(promises) && !lane->type->holds_reference) {
        cell number;
        draw_scalar(numbers, &word, &(struct value_promises){0}, &number);
        number.bits &= -MAX(promises->alignment, 1);
        if (number.bits || !(promises->promises & PROMISE_NONNULL))
            return number;
    }
    const unsigned other = (roll > 20 && roll < 50) || !lane->region
                               ? other_region(drawing, lane, drawing->pointers == POINTERS_TOGETHER)
                               : 0;
    if (other)
        return region_pointer(other,
                              drawing->space->regions[other].global || lane->type->holds_reference
                                  ? 0
                                  : draw_offset(drawing, lane));
    return lane->region ? region_pointer(lane->region, 0) : fixed_cell(0);
}

static uint64_t draw_behaviour(struct drawing *drawing) {
    static const unsigned percents[] = {15, 15, 50, 30, 50, 50, 50}; // In the order of the bits.
    uint64_t behaviour = rng_next(&drawing->rng) << STUB_DETAIL_SHIFT;
    for (unsigned bit = 0; bit < G_N_ELEMENTS(percents); bit++)
        behaviour |= (uint64_t)rng_percent(&drawing->rng, percents[bit]) << bit;
    return drawing->stubs_are_calm ? behaviour & ~(uint64_t)(STUB_THROWS | STUB_ENDS) : behaviour;
}

static const struct lane *any_lane(struct drawing *drawing, const struct input *input) {
    const struct space *space = drawing->space;
    // However much memory it reads, a function depends most on its arguments.
    const bool is_argument = space->argument_lanes > 1 && rng_percent(&drawing->rng, 50);
    return space_lane(
        space, rng_below(&drawing->rng, is_argument ? MIN(space->argument_lanes, input->lane_count)
                                                    : input->lane_count));
}

// A lane of the same role and type that has been drawn and is not poison, or NULL.
static const cell *relative_of(struct drawing *drawing, const struct lane *lane,
                               const struct input *input) {
    for (unsigned attempt = 0; input->lane_count && attempt < PICK_ATTEMPTS / 2; attempt++) {
        const struct lane *other = any_lane(drawing, input);
        if (other != lane && other->role == lane->role &&
            (!lane->type || other->type->llvm == lane->type->llvm) &&
            input->cells[other->cell].kind == CELL_FIXED)
            return &input->cells[other->cell];
    }
    return NULL;
}

static void draw_lane(struct drawing *drawing, const struct lane *lane, struct input *input) {
    struct rng *rng = &drawing->rng;
    cell *out = &input->cells[lane->cell];
    const struct number_source numbers = {rng, drawing->style, drawing->constants,
                                          drawing->style == STYLE_MIXED || lane->role == ROLE_FILL
                                              ? relative_of(drawing, lane, input)
                                              : NULL};
    switch (lane->role) {
    case ROLE_VALUE:
        if (lane->type->kind == TYPE_POINTER)
            *out = draw_pointer(drawing, lane, &numbers);
        else
            draw_scalar(&numbers, lane->type, lane->promises, out);
        break;
    case ROLE_EXTENT: {
        struct extent extent = draw_extent(drawing, &drawing->space->regions[lane->region]);
        extent.is_constant = rng_percent(rng, 6); // Which shows a store that was speculated.
        *out = pack_extent(extent);
        break;
    }
    case ROLE_FILL:
        *out = numbers.relative && rng_percent(rng, 50) ? *numbers.relative
               : rng_percent(rng, 50)                   ? fixed_cell(rng_below(rng, FILL_KINDS))
                                                        : fixed_cell(rng_next(rng));
        break;
    case ROLE_BEHAVIOUR:
        *out = fixed_cell(draw_behaviour(drawing));
        break;
    case ROLE_CHOICE:
        *out = fixed_cell(rng_percent(rng, 50) ? rng_next(rng) : -(uint64_t)rng_below(rng, 2));
        break;
    }
}

// The nearest earlier number of the same type, or fill, or NULL.
static const struct lane *earlier_like(const struct space *space, const struct lane *lane) {
    if (lane->role != ROLE_FILL && (lane->role != ROLE_VALUE || lane->type->kind == TYPE_POINTER))
        return NULL;
    for (const struct lane *other = lane; other-- > space_lane(space, 0);) {
        if (other->role == lane->role && (!lane->type || other->type->llvm == lane->type->llvm))
            return other;
    }
    return NULL;
}

void complete_input(struct drawing *drawing, struct input *input) {
    const struct space *space = drawing->space;
    for (bool is_splat = false; input->lane_count < space->lanes->len; input->lane_count++) {
        const struct lane *lane = space_lane(space, input->lane_count);
        if (!lane->is_later_lane)
            is_splat = rng_percent(&drawing->rng, 30);
        const struct lane *model = lane->is_later_lane && is_splat ? lane - 1
                                   : drawing->repeats_values       ? earlier_like(space, lane)
                                                                   : NULL;
        if (model)
            copy_cells(&input->cells[lane->cell], &input->cells[model->cell],
                       lane->type ? lane->type->words : 1);
        else
            draw_lane(drawing, lane, input);
    }
    input->cell_count = space->cell_count;
}

static void poison_a_lane(struct drawing *drawing, struct input *input) {
    for (unsigned attempt = 0; attempt < PICK_ATTEMPTS; attempt++) {
        const struct lane *lane = any_lane(drawing, input);
        if (may_be_poison(lane)) {
            vm_fill_poison(lane->type, &input->cells[lane->cell], 0);
            return;
        }
    }
}

void draw_input(struct drawing *drawing, struct input *input) {
    static const enum style styles[] = {STYLE_SMALL, STYLE_EDGES, STYLE_MIXED, STYLE_MIXED};
    static const enum pointer_style pointers[] = {
        POINTERS_APART, POINTERS_APART,    POINTERS_APART,    POINTERS_MIXED,     POINTERS_MIXED,
        POINTERS_MIXED, POINTERS_TOGETHER, POINTERS_TOGETHER, POINTERS_AS_NUMBERS};
    struct rng *rng = &drawing->rng;
    drawing->style = RNG_PICK(rng, styles);
    drawing->pointers = RNG_PICK(rng, pointers);
    drawing->stubs_are_calm = rng_percent(rng, 60);
    drawing->repeats_values = rng_percent(rng, 4);
    input->lane_count = 0;
    complete_input(drawing, input);
    drawing->repeats_values = false;
    for (unsigned percent = 25; rng_percent(rng, percent); percent = 30)
        poison_a_lane(drawing, input);
}

// An integer, or a pointer's offset.
static const struct lane *movable_lane(struct drawing *drawing, const struct input *input) {
    for (unsigned attempt = 0; attempt < PICK_ATTEMPTS; attempt++) {
        const struct lane *lane = any_lane(drawing, input);
        if (lane->role == ROLE_VALUE && !lane->type->format &&
            input->cells[lane->cell].kind != CELL_POISON)
            return lane;
    }
    return NULL;
}

static void move_lane(const struct lane *lane, struct input *input, uint64_t added,
                      uint64_t flipped) {
    cell *value = &input->cells[lane->cell];
    // A buffer is given by an address within it, since no caller could come by another.
    const uint64_t mask = value->kind == CELL_ADDRESS ? ROOMY_SIZE - 1 : low_bits(lane->type->bits);
    if (!lane->type->holds_reference) // A collector needs an address within the object.
        value->bits = ((value->bits + added) ^ flipped) & mask;
}

void mutate_input(struct drawing *drawing, struct input *input) {
    struct rng *rng = &drawing->rng;
    drawing->style = rng_percent(rng, 25) ? STYLE_EDGES : STYLE_MIXED;
    drawing->pointers = POINTERS_MIXED;
    drawing->stubs_are_calm = false;
    do {
        const unsigned roll = rng_below(rng, 100);
        const struct lane *moved = roll < 25 ? movable_lane(drawing, input) : NULL;
        if (moved && roll < 12)
            move_lane(moved, input, (uint64_t)rng_below(rng, 9) - 4, 0);
        else if (moved)
            move_lane(moved, input, 0, UINT64_C(1) << rng_below(rng, MIN(moved->type->bits, 64)));
        else if (roll < 37)
            poison_a_lane(drawing, input);
        else
            draw_lane(drawing, any_lane(drawing, input), input);
    } while (rng_percent(rng, 35));
}

void steer_input(struct drawing *drawing, struct input *input, uint64_t left, uint64_t right) {
    struct rng *rng = &drawing->rng;
    const struct lane *lane = movable_lane(drawing, input);
    if (!lane) {
        mutate_input(drawing, input);
        return;
    }
    right += rng_percent(rng, 25) ? (uint64_t)rng_below(rng, 3) - 1 : 0;
    const bool is_bitwise = rng_percent(rng, 35);
    int64_t change = (int64_t)(is_bitwise ? left ^ right : right - left);
    // The lane may have been shifted or scaled on its way.
    const unsigned shift = rng_below(rng, rng_percent(rng, 50) ? 5 : MIN(lane->type->bits, 64));
    if (rng_percent(rng, 40))
        change = rng_percent(rng, 60) ? change >> shift : (int64_t)((uint64_t)change << shift);
    if (is_bitwise)
        move_lane(lane, input, 0, change);
    else
        move_lane(lane, input, rng_percent(rng, 50) ? (uint64_t)change : -(uint64_t)change, 0);
}

bool simplify_lane(const struct space *space, const struct lane *lane, struct input *input) {
    cell plain = fixed_cell(0), *value = &input->cells[lane->cell];
    if (lane->role == ROLE_EXTENT)
        plain = pack_extent(roomy_extent(&space->regions[lane->region], 0));
    else if (lane->role == ROLE_VALUE && lane->region)
        plain = region_pointer(lane->region, 0);
    bool changes = false;
    for (unsigned i = 0; i < (lane->type ? lane->type->words : 1); i++) {
        changes |= memcmp(&value[i], &plain, sizeof plain) != 0;
        value[i] = plain;
    }
    return changes;
}

#include "oracles/refinement/space.h"

static const struct value_promises no_promises;

static unsigned add_control(struct space *space, enum lane_role role, unsigned region) {
    const struct lane lane = {role, NULL, &no_promises, space->cell_count++, region, false};
    g_array_append_val(space->lanes, lane);
    return lane.cell;
}

void space_init(struct space *space) {
    *space = (struct space){
        .lanes = g_array_sized_new(false, false, sizeof(struct lane), 16),
        .variables = g_array_sized_new(false, false, sizeof(struct variable), 8),
    };
    add_control(space, ROLE_CHOICE, 0);
}

void space_clear(struct space *space) {
    g_array_unref(space->lanes);
    g_array_unref(space->variables);
}

// Room is always left for the regions' own cells.
static bool has_room(const struct space *space, uint64_t cells) {
    return space->cell_count + cells + 2 * (MOST_REGIONS - space->region_count) <= INPUT_CELLS;
}

static unsigned add_region(struct space *space, struct region region) {
    if (space->region_count + 1 == MOST_REGIONS)
        return 0;
    const unsigned number = ++space->region_count;
    region.extent_cell = region.global ? 0 : add_control(space, ROLE_EXTENT, number);
    region.fill_cell = add_control(space, ROLE_FILL, number);
    space->regions[number] = region;
    return number;
}

static void add_lanes(struct space *space, const struct type *type, unsigned first,
                      const struct value_promises *promises) {
    for (uint64_t i = 0; type->cells && i < type->count; i++)
        add_lanes(space, field_of(type, i).type, first + field_of(type, i).cell, promises);
    const unsigned start = space->lanes->len;
    for (unsigned i = 0; i < type->lanes; i++) {
        const struct lane lane = {ROLE_VALUE, type->scalar, promises, first + i * type->words, 0,
                                  i};
        g_array_append_val(space->lanes, lane);
    }
    for (unsigned i = 0; type->kind == TYPE_POINTER && i < type->lanes; i++) {
        const unsigned region = add_region(
            space, (struct region){.is_collected = type->holds_reference, .promises = promises});
        g_array_index(space->lanes, struct lane, start + i).region = region;
    }
}

const struct variable *space_add(struct space *space, struct variable variable,
                                 const struct value_promises *promises) {
    if (!variable.type->is_modelled || !has_room(space, variable.type->cells))
        return NULL;
    variable.cell = space->cell_count;
    space->cell_count += variable.type->cells;
    add_lanes(space, variable.type, variable.cell, promises ? promises : &no_promises);
    g_array_append_val(space->variables, variable);
    space->field_count += variable.kind == VARIABLE_FIELD;
    if (variable.kind == VARIABLE_ARGUMENT) {
        space->argument_count++;
        space->argument_lanes = space->lanes->len;
    }
    return space_variable(space, space->variables->len - 1);
}

unsigned space_add_behaviour(struct space *space) {
    return has_room(space, 1) ? add_control(space, ROLE_BEHAVIOUR, 0) : 0;
}

unsigned space_global(struct space *space, const char *name) {
    for (unsigned i = 1; i <= space->region_count; i++) {
        if (g_strcmp0(space->regions[i].global, name) == 0)
            return i;
    }
    return add_region(space, (struct region){.global = name, .promises = &no_promises});
}

bool same_shape(const struct type *one, const struct type *other) {
    if (one->llvm == other->llvm)
        return true;
    if (!is_aggregate(one) || one->kind != other->kind || one->count != other->count ||
        one->size != other->size)
        return false;
    for (uint64_t i = 0; i < (one->kind == TYPE_STRUCT ? one->count : MIN(one->count, 1)); i++) {
        if (!same_shape(field_of(one, i).type, field_of(other, i).type))
            return false;
    }
    return true;
}

const struct variable *space_find(const struct space *space, const struct variable *wanted) {
    for (unsigned i = space->argument_count; i < space->variables->len; i++) {
        const struct variable *known = space_variable(space, i);
        if (known->position == wanted->position && known->owner == wanted->owner &&
            known->kind == wanted->kind && same_shape(known->type, wanted->type))
            return known;
    }
    return NULL;
}

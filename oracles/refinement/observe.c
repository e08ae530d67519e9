#include "oracles/refinement/observe.h"

#include "ir/instructions.h"
#include "oracles/refinement/describe.h"

enum {
    MOST_CALLS = 256,
    CALLS_WITH_MEMORY = 16,
    POINTEE_BYTES = 128,
    REGION_BYTES = 4096,
    NAMED = 1U << 30,
};

uint32_t identity_of(const struct object *object) {
    if (object->input)
        return object->input;
    const bool is_named = object->kind >= OBJECT_GLOBAL && object->kind <= OBJECT_FUNCTION &&
                          object->llvm && *ir_name(object->llvm) &&
                          LLVMGetUnnamedAddress(object->llvm) == LLVMNoUnnamedAddr &&
                          !(object->kind == OBJECT_GLOBAL && object->obstacles & OBSTACLE_CONSTANT);
    return is_named ? NAMED | g_str_hash(ir_name(object->llvm)) : 0;
}

// Passes may rename or merge what other modules cannot name, or give it the name of its alias.
static bool is_renamed(const struct side *side, const struct object *object) {
    if (!is_target(side) || object->input)
        return false;
    LLVMModuleRef source = side->pair->source.vm->module;
    const char *name = ir_name(object->llvm);
    return !LLVMGetNamedGlobal(source, name) && !LLVMGetNamedFunction(source, name);
}

struct observed observe_cell(struct side *side, const cell *value) {
    struct observed seen = {.value = *value, .is_nonnull = value->kind == CELL_NONZERO};
    const struct provenance *provenance =
        value->kind == CELL_ADDRESS ? vm_provenance(side->vm, value) : NULL;
    // A reference that a collection has left stale is as good as poison.
    if (!provenance && value->kind == CELL_ADDRESS && side->vm->collections && !is_target(side))
        seen.value = poison_cell(0);
    if (!provenance)
        return seen;
    seen.identity = identity_of(provenance->object);
    if (seen.identity && is_renamed(side, provenance->object))
        seen.identity = 0;
    seen.is_nonnull = value->unfixed >> 63 && value->bits <= provenance->object->size;
    for (; provenance->is_expired; provenance = provenance->parent)
        seen.denied |= ((const struct argument_provenance *)provenance)->lost;
    return seen;
}

static cell byte_at(const struct object *object, uint64_t offset) {
    const uint32_t origin = object->origins[offset / 8];
    const uint8_t data = object->data[offset], mask = object->masks[offset];
    switch (object->states[offset]) {
    case BYTE_FIXED:
        return fixed_cell(data);
    case BYTE_POISON:
        return poison_cell(origin);
    case BYTE_UNWRITTEN:
    case BYTE_ABSENT:
        return (cell){0, UINT8_MAX, 0, CELL_UNDEF};
    case BYTE_UNDEF:
        return (cell){data & ~mask, mask, origin, CELL_UNDEF};
    default:
        return (cell){data & ~mask, mask, origin, CELL_UNFIXED};
    }
}

static bool holds_pointer(const struct object *object, uint64_t offset) {
    uint64_t states = 0;
    if (object->states[offset] == BYTE_POINTER && object->size - offset >= sizeof states)
        memcpy(&states, object->states + offset, sizeof states);
    return states == POINTER_STATES;
}

static struct observed word_at(struct side *side, const struct object *object, uint64_t offset) {
    cell word;
    vm_read(side->vm, (struct place){(struct object *)object, offset, false},
            vm_pointer_type(side->vm), &word);
    return observe_cell(side, &word);
}

unsigned observe_at(struct side *side, const struct object *object, uint64_t offset,
                    struct observed *out) {
    const bool is_pointer = holds_pointer(object, offset);
    *out = is_pointer ? word_at(side, object, offset)
                      : (struct observed){.value = byte_at(object, offset)};
    return out->size = is_pointer ? sizeof(uint64_t) : 1;
}

enum relation { REFINES, IS_BLURRED, IS_POISON, DIFFERS, IS_UNCAPTURED };

static enum relation relate_addresses(const struct observed *source,
                                      const struct observed *target) {
    if (!source->identity || !target->identity)
        return source->identity ? IS_BLURRED : REFINES;
    if (source->identity != target->identity || source->value.bits != target->value.bits)
        return source->value.unfixed >> 63 && target->value.unfixed >> 63 ? DIFFERS : IS_BLURRED;
    return target->denied & ~source->denied ? IS_UNCAPTURED : REFINES;
}

static enum relation relate(const struct observed *source, const struct observed *target) {
    const cell *from = &source->value, *to = &target->value;
    if (from->kind == CELL_POISON)
        return REFINES;
    if (to->kind == CELL_POISON)
        return from->kind == CELL_UNDEF ? REFINES : IS_POISON;
    if (from->kind == CELL_ADDRESS && to->kind == CELL_ADDRESS)
        return relate_addresses(source, target);
    if ((from->bits ^ to->bits) & ~(from->unfixed | to->unfixed) ||
        (is_null(from) && target->is_nonnull) || (is_null(to) && source->is_nonnull))
        return DIFFERS;
    return to->unfixed & ~from->unfixed || source->identity ? IS_BLURRED : REFINES;
}

static _Noreturn void differ(struct side *target, struct difference difference) {
    target->pair->difference = difference;
    vm_stop(target->vm, VERDICT_WRONG_CODE, "%s", violation_sentence(difference.violation));
}

// `where` says what it would be if the two are different numbers.
static bool breaks(struct side *target, const struct observed *wanted, const struct observed *seen,
                   struct difference *where) {
    const enum relation relation = relate(wanted, seen);
    target->pair->is_blurred |= relation == IS_BLURRED;
    target->pair->is_approximate |=
        wanted->value.kind != CELL_FIXED && wanted->value.kind != CELL_POISON && !wanted->identity;
    where->is_capture = relation == IS_UNCAPTURED;
    if (relation == IS_POISON) {
        where->violation = VIOLATION_POISON;
        where->origin = seen->value.tag & ~ORIGIN_IS_DOUBTFUL;
    } else if (where->is_capture) {
        where->violation = VIOLATION_UNDEFINED;
    }
    return relation >= IS_POISON;
}

static struct observed *observed_at(const struct pair *pair, unsigned index) {
    return &g_array_index(pair->observed, struct observed, index);
}

static void record_view(struct side *side, struct view view, const struct object *object,
                        uint64_t from, uint64_t to) {
    GArray *observed = side->pair->observed;
    view.first = observed->len;
    g_array_set_size(observed, view.first + (to - from));
    for (uint64_t at = from; at < to; view.count++)
        at += observe_at(side, object, at, observed_at(side->pair, view.first + view.count));
    observed->len = view.first + view.count;
    g_array_append_val(side->pair->views, view);
}

// Returns the offset after the view.
static uint64_t compare_view(struct side *target, const struct event *event,
                             const struct view *view, const struct object *object, uint64_t start) {
    uint64_t at = start;
    for (unsigned i = 0; i < view->count; i++) {
        const struct observed *wanted = observed_at(target->pair, view->first + i);
        const unsigned size = wanted->size;
        if (at > object->size || size > object->size - at)
            break;
        struct observed seen = size > 1 ? word_at(target, object, at)
                                        : (struct observed){.value = byte_at(object, at)};
        if (size == 1 && object->states[at] == BYTE_UNWRITTEN) // Which may hold anything.
            seen.value = fixed_cell(~wanted->value.bits & UINT8_MAX);
        struct difference where = {VIOLATION_MEMORY,          event, view,
                                   view->offset + at - start, false, 0};
        if (breaks(target, wanted, &seen, &where)) {
            if (target->pair->explains)
                describe_memory_difference(target->pair, &where, i, object, at);
            differ(target, where);
        }
        at += size;
    }
    return at;
}

// What only the target has written must hold what it did at the start.
static void compare_with_start(struct side *target, const struct event *event, unsigned region,
                               uint64_t from, uint64_t to) {
    GArray *views = target->pair->views;
    if (from >= to)
        return;
    record_view(target, (struct view){.region = region, .offset = from},
                side_initial_region(target, region), from, MIN(to, from + REGION_BYTES));
    compare_view(target, event, &g_array_index(views, struct view, views->len - 1),
                 target->objects[region], from);
}

static void compare_regions(struct side *target, const struct event *event,
                            const struct view *views) {
    const unsigned count = event->view_count;
    const size_t first = views - (const struct view *)target->pair->views->data;
    for (unsigned region = 1; region <= target->pair->space.region_count; region++) {
        if (!(event->visible >> region & 1))
            continue;
        const struct view *view = &g_array_index(target->pair->views, struct view, first);
        const struct view *const end = view + count;
        while (view < end && view->region != region)
            view++;
        const uint64_t from = target->written[region].from, to = target->written[region].to;
        if (view == end) {
            compare_with_start(target, event, region, from, to);
            continue;
        }
        struct object *object = side_region(target, region);
        if (!object)
            vm_unsupported(target->vm, "a global that the source writes is gone");
        if (object->obstacles & OBSTACLE_UNLOADED)
            vm_load_initializer(target->vm, object);
        const uint64_t start = view->offset,
                       after = compare_view(target, event, view, object, start);
        compare_with_start(target, event, region, from, MIN(to, start));
        if (after - start < REGION_BYTES) // Else the source may have written more than it recorded.
            compare_with_start(target, event, region, MAX(from, after), to);
    }
}

static void record_regions(struct side *source, const struct event *event) {
    for (unsigned region = 1; region <= source->pair->space.region_count; region++) {
        const uint64_t from = source->written[region].from, to = source->written[region].to;
        if (event->visible >> region & 1 && to)
            record_view(source, (struct view){.region = region, .offset = from},
                        source->objects[region], from, MIN(to, from + REGION_BYTES));
    }
}

// The object behind a pointer, with its bytes loaded; NULL where there is nothing to read.
static struct object *pointee_of(struct side *side, const cell *pointer) {
    struct object *object = pointer->kind == CELL_ADDRESS ? vm_object(side->vm, pointer) : NULL;
    if (!object || object->obstacles & (OBSTACLE_NO_DATA | OBSTACLE_DEAD) ||
        object->kind == OBJECT_VARARGS || pointer->bits >= object->size)
        return NULL;
    if (object->obstacles & OBSTACLE_UNLOADED)
        vm_load_initializer(side->vm, object);
    return object;
}

static void record_pointee(struct side *source, const struct event *event, const cell *values,
                           unsigned index, uint64_t most) {
    const struct object *object = pointee_of(source, &values[index]);
    if (object && !(object->input && event->visible >> object->input & 1))
        record_view(source, (struct view){.pointer = index}, object, values[index].bits,
                    MIN(object->size, values[index].bits + MIN(most, POINTEE_BYTES)));
}

static void compare_memory(struct side *target, const struct event *event, const cell *values) {
    const struct view *views = &g_array_index(target->pair->views, struct view, event->first_view);
    for (const struct view *view = views; view < views + event->view_count; view++) {
        const struct object *object =
            view->region ? NULL : pointee_of(target, &values[view->pointer]);
        if (object)
            compare_view(target, event, view, object, values[view->pointer].bits);
    }
    compare_regions(target, event, views);
}

static struct event *record_event(struct side *source, const cell *values, unsigned count) {
    struct pair *pair = source->pair;
    if (pair->events->len == MOST_CALLS)
        vm_stop(source->vm, VERDICT_TOO_LONG, "it makes more than %d calls of stubs", MOST_CALLS);
    const struct event event = {.printed = source->run.behaviour.output->len,
                                .first = pair->observed->len,
                                .count = count,
                                .first_view = pair->views->len,
                                .captured = -1};
    g_array_append_val(pair->events, event);
    g_array_set_size(pair->observed, event.first + count);
    for (unsigned i = 0; i < count; i++)
        *observed_at(pair, event.first + i) = observe_cell(source, &values[i]);
    return pair_event(pair, pair->events->len - 1);
}

// A watcher has promised something, such as `noalias`.
bool is_private(const struct side *side, unsigned region) {
    return side->objects[region] && side->objects[region]->watchers;
}

static bool is_copied(const struct call_site *site, unsigned position) {
    return site->promises.parameters[position].abi & ABI_BYVAL;
}

// A callee that may not look at an address can be given a copy, or the original of one.
static bool hides_address(const struct stub_call *call, unsigned position) {
    const struct stub *stub = call->stub;
    return is_copied(call->site, position) || position >= TRACKED_PARAMETERS ||
           stub->of_pointers[position] & ARG_NO_ADDRESS;
}

// The calls that lead to the stub may have promised more of the pointer than the stub has.
static bool reads_through(struct machine *vm, const struct stub_call *call, unsigned position,
                          const cell *pointer) {
    const struct stub *stub = call->stub;
    const struct provenance *provenance =
        pointer->kind == CELL_ADDRESS ? vm_provenance(vm, pointer) : NULL;
    const unsigned unread = ARG_NO_READ | ARG_WRITEONLY | ARG_INITIALIZES;
    return position < TRACKED_PARAMETERS && !(stub->denied_argument & ACCESS_READ) &&
           !(stub->of_pointers[position] & unread) &&
           !(call->site->promises.parameters[position].abi & ABI_SRET) && provenance &&
           vm_lend_object(vm, provenance);
}

static struct event *record_call(struct side *source, const struct stub_call *call) {
    struct pair *pair = source->pair;
    const struct stub *stub = call->stub;
    const struct call_site *site = call->site;
    struct event *event = record_event(source, call->arguments, site->argument_cells);
    const struct observed callee = observe_cell(source, &call->target);
    g_array_append_val(pair->observed, callee);
    event->stub = stub;
    event->site = site;
    const bool sees_memory = source->calls < CALLS_WITH_MEMORY;
    if (sees_memory && !(stub->denied_other & ACCESS_READ) &&
        !source->vm->frame->restrictions.read_floor)
        event->visible = UINT32_MAX;
    for (unsigned region = 1; region <= pair->space.region_count; region++)
        event->visible &= ~((uint32_t)is_private(source, region) << region);
    for (unsigned i = 0, at = 0; i < site->arguments.count;
         at += site->arguments.at[i++].type->cells) {
        if (site->arguments.at[i].type->kind != TYPE_POINTER)
            continue;
        const struct value_promises *promises = &site->promises.parameters[i];
        struct observed *pointer = observed_at(pair, event->first + at);
        const uint32_t identity = pointer->identity;
        if (hides_address(call, i) && pointer->value.kind == CELL_ADDRESS)
            pointer->identity = 0;
        if (!sees_memory || !reads_through(source->vm, call, i, &call->arguments[at]))
            continue;
        if (identity && identity < MOST_REGIONS && !is_copied(site, i))
            event->visible |= 1U << identity;
        else
            record_pointee(source, event, call->arguments, at,
                           is_copied(site, i) ? promises->pointee->stride : POINTEE_BYTES);
    }
    record_regions(source, event);
    event->view_count = pair->views->len - event->first_view;
    return event;
}

static bool compare_values(struct side *target, const struct event *event, const cell *values,
                           struct difference *where) {
    for (unsigned i = 0; i < event->count; i++) {
        const struct observed seen = observe_cell(target, &values[i]);
        if (breaks(target, observed_at(target->pair, event->first + i), &seen, where))
            return false;
    }
    return true;
}

static bool has_printed_alike(const struct side *target, const struct event *event) {
    const GString *wanted = target->pair->source.run.behaviour.output;
    const GString *printed = target->run.behaviour.output;
    return printed->len == event->printed && memcmp(printed->str, wanted->str, printed->len) == 0;
}

struct event *observe_call(struct side *side, const struct stub_call *call) {
    if (!is_target(side))
        return record_call(side, call);
    struct pair *pair = side->pair;
    struct event *event = pair_event(pair, side->calls);
    struct difference where = {.violation = VIOLATION_CALLS, .event = event};
    const struct stub *stub = call->stub;
    // A pointer that is known to equal a function may be replaced by it.
    if (event->stub && !event->stub->name != !stub->name)
        vm_unsupported(side->vm, "an indirect call has become a direct one, or the reverse");
    if (event->stub == stub && event->site->signature != call->site->signature &&
        event->count != call->site->argument_cells)
        vm_unsupported(side->vm, "the type of a call has changed");
    const struct observed callee = observe_cell(side, &call->target);
    if (event->stub != stub || event->count != call->site->argument_cells ||
        !has_printed_alike(side, event) || !compare_values(side, event, call->arguments, &where) ||
        breaks(side, observed_at(pair, event->first + event->count), &callee, &where)) {
        if (pair->explains)
            describe_call_difference(pair, event, call);
        differ(side, where);
    }
    compare_memory(side, event, call->arguments);
    return event;
}

// The buffers that the caller has promised not to look at afterwards.
static uint32_t dead_regions(struct side *source) {
    const struct pair *pair = source->pair;
    const struct function *function = source->site.direct;
    const unsigned dead =
        source->finish == FINISH_UNWINDS ? ARG_DEAD_ON_UNWIND : ARG_DEAD_ON_RETURN;
    uint32_t regions = 0;
    for (unsigned i = 0; i < function->parameter_count; i++) {
        const cell *argument = &pair->input.cells[space_variable(&pair->space, i)->cell];
        if (function->promises.parameters[i].of_pointer & dead && argument->kind == CELL_ADDRESS)
            regions |= 1U << argument->tag;
    }
    return regions;
}

static void record_end(struct side *source, const cell *values, unsigned count) {
    struct event *event = record_event(source, values, count);
    if (source->finish > FINISH_UNWINDS)
        return;
    event->visible = ~dead_regions(source);
    for (unsigned i = 0; i < count - source->captured_count; i++) {
        if (values[i].kind == CELL_ADDRESS &&
            !observed_at(source->pair, event->first + i)->identity)
            record_pointee(source, event, values, i, POINTEE_BYTES);
    }
    record_regions(source, event);
    event->view_count = source->pair->views->len - event->first_view;
    for (unsigned i = event->first; i < source->pair->observed->len; i++) {
        const bool is_kept =
            i - event->first < count && i - event->first >= count - source->captured_count;
        if (observed_at(source->pair, i)->denied && !is_kept)
            vm_undefined(source->vm, "it lets out a pointer that it promised not to capture");
    }
}

static bool ends_alike(const struct side *source, const struct side *target) {
    return source->finish == target->finish &&
           (source->finish != FINISH_PROGRAM ||
            (source->run.behaviour.ending == target->run.behaviour.ending &&
             source->run.behaviour.status == target->run.behaviour.status));
}

// The pointers that stubs have kept count as results, since they could be used afterwards.
void observe_end(struct side *side) {
    struct pair *pair = side->pair;
    struct machine *vm = side->vm;
    if (vm->exit_handlers->len)
        vm_unsupported(vm, "it registers an exit handler");
    const unsigned results = side->finish == FINISH_RETURNS ? side->site.direct->result->cells : 0;
    const unsigned kept = side->finish <= FINISH_UNWINDS ? side->captured_count : 0;
    cell *values = vm_transit(vm, results + kept);
    copy_cells(values + results, side->captured, kept);
    if (!is_target(side)) {
        side->captured_count = kept;
        record_end(side, values, results + kept);
        return;
    }
    const struct event *event = pair_event(pair, side->calls);
    struct difference where = {.violation = VIOLATION_RESULT, .event = event};
    const bool calls_alike = !event->stub && has_printed_alike(side, event);
    if (!calls_alike || !ends_alike(&pair->source, side))
        where.violation = calls_alike ? VIOLATION_ENDING : VIOLATION_CALLS;
    if (where.violation != VIOLATION_RESULT || !compare_values(side, event, values, &where)) {
        if (pair->explains)
            describe_end_difference(pair, event, values);
        differ(side, where);
    }
    compare_memory(side, event, values);
}

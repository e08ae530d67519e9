#include "oracles/refinement/describe.h"

#include "ir/instructions.h"
#include "ir/managed/deopt.h"
#include "oracles/interpreter/ops/floats.h"
#include "oracles/interpreter/ops/integers.h"
#include "oracles/refinement/observe.h"
#include "oracles/refinement/refinement.h"

#include <inttypes.h>

enum { SHOWN_BYTES = 8, SHOWN_LANES = 64, SHOWN_CALLS = 8, PLAIN_NUMBERS = 256 };

struct text {
    struct pair *pair;
    GString *out;
};

static void append_region(const struct text *text, unsigned region) {
    const char *global = text->pair->space.regions[region].global;
    if (global)
        g_string_append_printf(text->out, "@%s", global);
    else
        g_string_append_printf(text->out, "buffer%u", region);
}

static void append_offset(GString *out, int64_t offset) {
    if (offset)
        g_string_append_printf(out, "%+" PRId64, offset);
}

static const char *global_with_identity(const struct pair *pair, uint32_t identity) {
    for (const struct side *side = &pair->source; side <= &pair->target; side++) {
        for (uint32_t i = 0; i <= side->vm->provenance_mask; i++) {
            const struct object *object = side->vm->provenances[i]->object;
            if (object && identity_of(object) == identity)
                return ir_name(object->llvm);
        }
    }
    return "?";
}

static void append_address(const struct text *text, const struct observed *address) {
    const uint32_t identity = address->identity;
    if (!identity) {
        g_string_append(text->out, "an address");
    } else if (identity < MOST_REGIONS) {
        append_region(text, identity);
        append_offset(text->out,
                      (int64_t)(address->value.bits - region_lead(text->pair, identity)));
    } else {
        g_string_append_printf(text->out, "@%s", global_with_identity(text->pair, identity));
        append_offset(text->out, (int64_t)address->value.bits);
    }
}

// An open hexadecimal digit is a question mark.
static void append_hex(GString *out, const struct type *type, const cell *lane) {
    g_string_append(out, "0x");
    for (unsigned digit = (type->bits + 3) / 4; digit-- > 0;) {
        const cell *word = &lane[digit / 16];
        const unsigned shift = digit % 16 * 4;
        g_string_append_c(out, word->unfixed >> shift & 0xf
                                   ? '?'
                                   : "0123456789abcdef"[word->bits >> shift & 0xf]);
    }
}

static void append_float(GString *out, const struct type *type, const cell *lane) {
    const struct real real = real_of(type, lane);
    if (!(vm_float_classes(type->format, real) & ~CLASS_NAN)) {
        g_string_append(out, "nan ");
    } else if (!real.unfixed) {
        MPFR_DECL_INIT(number, WORKING_PRECISION);
        char digits[64];
        vm_unpack_real(type->format, real.bits, number);
        mpfr_snprintf(digits, sizeof digits, "%.*Rg ", (int)(type->format->precision * 0.302 + 2),
                      number);
        g_string_append(out, digits);
    }
    g_string_append_c(out, '(');
    append_hex(out, type, lane);
    g_string_append_c(out, ')');
}

static void append_integer(GString *out, const struct type *type, const cell *lane) {
    const int64_t value = sign_extend(lane->bits, MIN(type->bits, 64));
    if (type->words > 1 || lane->kind != CELL_FIXED) {
        append_hex(out, type, lane);
    } else if (type->bits == 1) {
        g_string_append(out, value ? "true" : "false");
    } else if (type->kind == TYPE_POINTER) {
        g_string_append_printf(out, value ? "inttoptr (0x%" PRIx64 ")" : "null", lane->bits);
    } else {
        g_string_append_printf(out, "%" PRId64, value);
        if (value < 0 || value >= PLAIN_NUMBERS)
            g_string_append_printf(out, " (0x%" PRIx64 ")", lane->bits);
    }
}

static void append_lane(const struct text *text, const struct type *type,
                        const struct observed *lane) {
    g_autofree cell *cells = g_new(cell, type->words);
    for (unsigned i = 0; i < type->words; i++)
        cells[i] = lane[i].value;
    if (cells->kind == CELL_POISON)
        g_string_append(text->out, "poison");
    else if (cells->kind == CELL_UNDEF && cells->unfixed == low_bits(word_bits(type, 0)))
        g_string_append(text->out, "undef");
    else if (cells->kind == CELL_ADDRESS)
        append_address(text, lane);
    else
        (type->format ? append_float : append_integer)(text->out, type, cells);
}

static void append_value(const struct text *text, const struct type *type,
                         const struct observed *value) {
    if (type->lanes && !type->is_vector) {
        append_lane(text, type, value);
        return;
    }
    const char *brackets = type->is_vector ? "<>" : type->kind == TYPE_ARRAY ? "[]" : "{}";
    const uint64_t count = type->is_vector ? type->lanes : type->count;
    g_string_append_c(text->out, brackets[0]);
    for (uint64_t i = 0; i < MIN(count, SHOWN_LANES); i++) {
        g_string_append(text->out, i ? ", " : "");
        if (type->is_vector)
            append_lane(text, type->scalar, value + i * type->words);
        else
            append_value(text, field_of(type, i).type, value + field_of(type, i).cell);
    }
    g_string_append_printf(text->out, "%s%c", count > SHOWN_LANES ? ", ..." : "", brackets[1]);
}

static void append_type(GString *out, const struct type *type) {
    char *name = LLVMPrintTypeToString(type->llvm);
    const char *body = strstr(name, " = type "); // A named struct prints with its definition.
    g_string_append_printf(out, "%.*s ", (int)(body ? (size_t)(body - name) : strlen(name)), name);
    LLVMDisposeMessage(name);
}

static void append_typed(const struct text *text, const struct type *type,
                         const struct observed *value) {
    append_type(text->out, type);
    append_value(text, type, value);
}

static struct observed *observe_cells(struct side *side, const cell *values, uint64_t count) {
    struct observed *seen = g_new0(struct observed, count + 1);
    for (uint64_t i = 0; i < count; i++)
        seen[i] = observe_cell(side, &values[i]);
    return seen;
}

static void append_variable(const struct text *text, const struct variable *variable) {
    const cell *cells = &text->pair->input.cells[variable->cell];
    g_autofree struct observed *seen = g_new0(struct observed, variable->type->cells + 1);
    for (uint64_t i = 0; i < variable->type->cells; i++) {
        seen[i].value = cells[i];
        if (cells[i].kind == CELL_ADDRESS) {
            seen[i].identity = cells[i].tag;
            seen[i].value.bits += region_lead(text->pair, cells[i].tag);
        }
    }
    append_value(text, variable->type, seen);
}

static void append_stub(GString *out, const struct stub *stub) {
    g_string_append_printf(out, stub->name ? "@%s" : "a function pointer", stub->name);
}

static void append_call(const struct text *text, const struct stub *stub,
                        const struct call_site *site, const struct observed *arguments) {
    g_string_append(text->out, "calls ");
    append_stub(text->out, stub);
    g_string_append_c(text->out, '(');
    const unsigned first_state = site->arguments.count - site->deopt_count;
    for (unsigned i = 0; i < site->arguments.count;
         arguments += site->arguments.at[i++].type->cells) {
        g_string_append(text->out, i == first_state ? ") with the deopt state (" : i ? ", " : "");
        append_typed(text, site->arguments.at[i].type, arguments);
    }
    g_string_append_c(text->out, ')');
}

static void append_end(const struct text *text, const struct side *side,
                       const struct observed *result) {
    const struct type *type = side->site.direct->result;
    if (side->finish == FINISH_RETURNS) {
        g_string_append(text->out, type->cells ? "returns " : "returns");
        if (type->cells)
            append_typed(text, type, result);
    } else if (side->finish == FINISH_UNWINDS) {
        g_string_append(text->out, "unwinds");
    } else if (side->finish == FINISH_IN_STUB) {
        g_string_append(text->out, "does not come back from ");
        append_stub(text->out, side->last_stub);
    } else {
        g_autofree char *ending = ending_text(&side->run.behaviour);
        g_string_append_printf(text->out, "ends the program with %s", ending);
    }
}

static void append_output(GString *out, const struct side *side, size_t size) {
    g_autofree char *printed = g_strndup(side->run.behaviour.output->str, MIN(size, 200));
    g_autofree char *escaped = g_strescape(printed, NULL);
    if (size)
        g_string_append_printf(out, ", having printed \"%s\"", escaped);
}

static char *source_event_text(struct pair *pair, const struct event *event) {
    const struct text text = {pair, g_string_new(NULL)};
    const struct observed *values = &g_array_index(pair->observed, struct observed, event->first);
    if (event->stub)
        append_call(&text, event->stub, event->site, values);
    else
        append_end(&text, &pair->source, values);
    append_output(text.out, &pair->source, event->printed);
    return g_string_free(text.out, false);
}

static void set_texts(struct pair *pair, char *source, GString *target) {
    g_free(pair->source_text);
    g_free(pair->target_text);
    pair->source_text = source;
    pair->target_text = g_string_free(target, false);
}

void describe_call_difference(struct pair *pair, const struct event *event,
                              const struct stub_call *call) {
    const struct text text = {pair, g_string_new(NULL)};
    g_autofree struct observed *seen =
        observe_cells(&pair->target, call->arguments, call->site->argument_cells);
    append_call(&text, call->stub, call->site, seen);
    append_output(text.out, &pair->target, pair->target.run.behaviour.output->len);
    set_texts(pair, source_event_text(pair, event), text.out);
}

void describe_end_difference(struct pair *pair, const struct event *event, const cell *values) {
    struct side *target = &pair->target;
    const struct text text = {pair, g_string_new(NULL)};
    g_autofree struct observed *seen = observe_cells(
        target, values, target->finish == FINISH_RETURNS ? target->site.direct->result->cells : 0);
    append_end(&text, target, seen);
    append_output(text.out, target, target->run.behaviour.output->len);
    set_texts(pair, source_event_text(pair, event), text.out);
}

static void append_place(const struct text *text, const struct difference *where) {
    const struct event *event = where->event;
    if (event->stub) {
        g_string_append_printf(text->out, "at call %u, of ", text->pair->target.calls + 1);
        append_stub(text->out, event->stub);
        g_string_append(text->out, ", ");
    } else {
        g_string_append(text->out, "at the end, ");
    }
    if (where->view->region) {
        append_region(text, where->view->region);
        append_offset(text->out,
                      (int64_t)(where->offset - region_lead(text->pair, where->view->region)));
    } else {
        g_string_append(text->out, event->stub ? "an argument" : "the result");
        append_offset(text->out, (int64_t)where->offset);
    }
    g_string_append(text->out, " points to");
}

// Returns how many bytes it takes.
static unsigned append_byte(const struct text *text, const struct observed *byte) {
    static const struct type type = {.kind = TYPE_INTEGER, .bits = 8, .words = 1, .lanes = 1};
    g_string_append_c(text->out, ' ');
    if (byte->value.kind == CELL_FIXED || byte->value.kind == CELL_UNFIXED)
        append_hex(text->out, &type, &byte->value);
    else
        append_lane(text, &type, byte);
    return byte->size;
}

void describe_memory_difference(struct pair *pair, const struct difference *where,
                                unsigned position, const struct object *object, uint64_t offset) {
    const struct text source = {pair, g_string_new(NULL)}, target = {pair, g_string_new(NULL)};
    append_place(&source, where);
    append_place(&target, where);
    unsigned shown = 0;
    for (unsigned i = position; i < where->view->count && shown < SHOWN_BYTES; i++)
        shown += append_byte(
            &source, &g_array_index(pair->observed, struct observed, where->view->first + i));
    for (const uint64_t end = MIN(offset + shown, object->size); offset < end;) {
        struct observed byte;
        observe_at(&pair->target, object, offset, &byte);
        offset += append_byte(&target, &byte);
    }
    set_texts(pair, g_string_free(source.out, false), target.out);
}

static void add_line(GStrvBuilder *lines, GString *line) {
    g_strv_builder_add(lines, line->str);
    g_string_truncate(line, 0);
}

static GStrv argument_lines(const struct text *text) {
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    const struct function *function = text->pair->source.site.direct;
    for (unsigned i = 0, unnamed = 0; i < text->pair->space.argument_count; i++) {
        const struct variable *argument = space_variable(&text->pair->space, i);
        const char *name =
            i < function->parameter_count ? ir_name(LLVMGetParam(function->llvm, i)) : NULL;
        append_type(text->out, argument->type);
        if (name && *name)
            g_string_append_printf(text->out, "%%%s = ", name);
        else
            g_string_append_printf(text->out, name ? "%%%u = " : "... = ", unnamed++);
        append_variable(text, argument);
        add_line(lines, text->out);
    }
    return g_strv_builder_end(lines);
}

static bool is_all_zeros(const cell *cells, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        if (!is_null(&cells[i]))
            return false;
    }
    return true;
}

static void append_region_contents(const struct text *text, unsigned number,
                                   const struct object *object) {
    static const char *const fills[] = {"zeros", "ones", "small words"};
    const struct pair *pair = text->pair;
    const uint64_t lead = region_lead(pair, number);
    const uint64_t fill = pair->input.cells[pair->space.regions[number].fill_cell].bits;
    append_region(text, number);
    g_string_append_printf(text->out, ": %" PRIu64 "%s bytes", object->size - lead,
                           object->obstacles & OBSTACLE_CONSTANT ? " read-only" : "");
    if (lead)
        g_string_append_printf(text->out, " and %" PRIu64 " before them", lead);
    g_string_append_printf(text->out, ", align %" PRIu64 ", ", object->alignment);
    for (unsigned i = pair->space.argument_count; i < pair->input.variable_count; i++) {
        const struct variable *field = space_variable(&pair->space, i);
        if (field->kind != VARIABLE_FIELD || field->owner != number ||
            lead + field->position + field->type->size - 1 >= object->size ||
            (fill == FILL_ZEROS &&
             is_all_zeros(&pair->input.cells[field->cell], field->type->cells)))
            continue;
        append_type(text->out, field->type);
        append_variable(text, field);
        g_string_append_printf(text->out, " at %" PRId64 ", ", field->position);
    }
    g_string_append_printf(text->out, "filled with %s",
                           fill < FILL_KINDS ? fills[fill] : "random bytes");
}

static void append_behaviour(const struct text *text, const struct stub *stub, uint64_t behaviour,
                             int64_t result) {
    const struct space *space = &text->pair->space;
    if (behaviour & STUB_WRITES_MEMORY && !is_observable(stub) &&
        stub->denied_other != (ACCESS_READ | ACCESS_WRITE))
        g_string_append(text->out, stub->denied_other & ACCESS_WRITE ? " reads memory, and"
                                                                     : " writes memory, and");
    if (behaviour & STUB_COLLECTS)
        g_string_append(text->out, " collects, and");
    if (behaviour & (STUB_THROWS | STUB_ENDS)) {
        g_string_append(text->out, behaviour & STUB_THROWS ? " throws" : " does not come back");
        return;
    }
    g_string_append(text->out, " returns");
    for (unsigned i = space->argument_count, shown = 0; i < space->variables->len; i++) {
        const struct variable *variable = space_variable(space, i);
        if (variable->kind == VARIABLE_RESULT && variable->owner == stub->number &&
            variable->cell < text->pair->input.cell_count &&
            (result < 0 || variable->position == result)) {
            g_string_append(text->out, shown++ ? " or " : " ");
            append_type(text->out, variable->type);
            append_variable(text, variable);
        }
    }
}

static void add_calls(const struct text *text, GStrvBuilder *lines) {
    const struct pair *pair = text->pair;
    for (unsigned i = 0; i < MIN(pair->source.calls, SHOWN_CALLS); i++) {
        const struct event *event = pair_event(pair, i);
        if (g_strcmp0(event->stub->name, DEOPTIMIZE_INTRINSIC) == 0)
            continue;
        g_string_printf(text->out, "call %u, of ", i + 1);
        append_stub(text->out, event->stub);
        g_string_append_c(text->out, ',');
        for (const struct stub_write *write = event->writes;
             write < event->writes + event->write_count; write++) {
            g_string_append(text->out, write->route == THROUGH_ARGUMENT
                                           ? " writes through an argument"
                                       : write->route == THROUGH_CAPTURED
                                           ? " writes through a pointer that an earlier call kept"
                                           : " writes ");
            if (write->route == INTO_REGION)
                append_region(text, write->index);
            g_string_append(text->out, ", and");
        }
        append_behaviour(text, event->stub, event->behaviour, i % RESULTS_OF_A_STUB);
        if (!g_str_has_suffix(text->out->str, ", returns"))
            add_line(lines, text->out);
    }
    for (unsigned i = 0; i < pair->survey.stubs->len; i++) {
        const struct stub *stub = pair->survey.stubs->pdata[i];
        if (!stub->behaviour_cell || stub->behaviour_cell >= pair->input.cell_count)
            continue;
        g_string_truncate(text->out, 0);
        append_stub(text->out, stub);
        append_behaviour(
            text, stub,
            stub_permits(&pair->source, stub, pair->input.cells[stub->behaviour_cell].bits), -1);
        add_line(lines, text->out);
    }
}

static GStrv context_lines(const struct text *text) {
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    const struct pair *pair = text->pair;
    for (unsigned region = 1; region <= pair->space.region_count; region++) {
        const struct object *object = pair->source.objects[region] ? pair->source.objects[region]
                                                                   : pair->target.objects[region];
        if (object) {
            append_region_contents(text, region, object);
            add_line(lines, text->out);
        }
    }
    add_calls(text, lines);
    const struct guard_failures *failures = &pair->target.vm->failures;
    if (failures->count && failures->at[0] < pair->target.run.widenable_points) {
        g_string_printf(text->out,
                        "of the target's guards and widenable conditions, number %" PRIu64
                        " to run fails without cause",
                        failures->at[0] + 1);
        add_line(lines, text->out);
    }
    if (pair->source.run.widenable_points) {
        g_string_assign(text->out, "they also differ if guards of the source fail without cause");
        add_line(lines, text->out);
    }
    if (pair->target.run.has_chosen) {
        g_string_printf(text->out,
                        "the target takes undef and frozen poison from the bits 0x%" PRIx64,
                        pair->target.vm->choice);
        add_line(lines, text->out);
    }
    return g_strv_builder_end(lines);
}

char *describe_undefined(const execution *run) {
    g_autofree char *place = run->culprit && run->origin && run->origin != run->culprit
                                 ? ir_describe(run->culprit)
                                 : NULL;
    return g_strconcat("undefined behaviour: ", run->reason, place ? ", at " : NULL, place, NULL);
}

// The target stopped before it came to anything that the source had recorded.
static void describe_stop(struct pair *pair) {
    const execution *run = &pair->target.run;
    GString *text = g_string_new(NULL);
    if (pair->difference.violation == VIOLATION_ENDING) {
        g_string_printf(text,
                        "has not ended after %" PRIu64 " steps, where the source takes %" PRIu64,
                        run->steps, pair->source.run.steps);
    } else {
        g_autofree char *reason = describe_undefined(run);
        g_string_assign(text, reason);
    }
    set_texts(pair, source_event_text(pair, pair_event(pair, pair->target.calls)), text);
}

counterexample *describe_counterexample(struct pair *pair) {
    const struct difference *where = &pair->difference;
    const execution *run = &pair->target.run;
    if (!where->event)
        describe_stop(pair);
    LLVMValueRef origin = where->event  ? pair->target.vm->instructions->pdata[where->origin]
                          : run->origin ? run->origin
                          : where->violation == VIOLATION_UNDEFINED ? run->culprit
                                                                    : NULL;
    g_autoptr(GString) line = g_string_new(NULL);
    const struct text text = {pair, line};
    counterexample *example = g_new0(counterexample, 1);
    example->violation = where->violation;
    example->function = g_strdup(ir_name(pair->source.site.direct->llvm));
    example->arguments = argument_lines(&text);
    example->context = context_lines(&text);
    example->source = g_strdup(pair->source_text);
    example->target =
        g_strconcat(pair->target_text,
                    where->is_capture ? ", but a pointer that it lets out may not be used, since a "
                                        "call promised not to capture it"
                                      : "",
                    NULL);
    example->origin = origin ? ir_describe(origin) : NULL;
    return example;
}

#include "oracles/refinement/pair.h"

#include "ir/instructions.h"
#include "oracles/interpreter/machine/frames.h"
#include "oracles/refinement/observe.h"

enum { RUN_MEMORY = 16 << 20, VARIADIC_ARGUMENTS = 8 };

static void side_init(struct side *side, struct pair *pair, LLVMValueRef function) {
    side->pair = pair;
    side->outside =
        (struct outside){find_stub, call_stub, input_for_global, fill_region, note_access, side};
    side->run.behaviour.output = g_string_new(NULL);
    side->run.behaviour.deopt = g_array_new(false, false, sizeof(struct deopt_value));
    side->vm = vm_new(LLVMGetGlobalParent(function), (struct run_limits){INT32_MAX, RUN_MEMORY},
                      &side->run);
    side->vm->outside = &side->outside;
    side->vm->chooses = is_target(side);
    side->vm->is_quiet = true;
}

// A variadic function gets what its own va_arg instructions ask for, over and over.
static unsigned variadic_types(struct machine *vm, LLVMValueRef function,
                               const struct type **types) {
    unsigned count = 0;
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (ir_opcode(instruction) == LLVMVAArg && count < VARIADIC_ARGUMENTS)
                types[count++] = vm_type_of(vm, instruction);
        }
    }
    for (unsigned i = count; i < VARIADIC_ARGUMENTS; i++)
        types[i] = count ? types[i % count] : vm_integer_type(vm, 64);
    return VARIADIC_ARGUMENTS;
}

static const char *add_arguments(struct pair *pair, LLVMValueRef function) {
    struct machine *vm = pair->source.vm;
    const struct function *callee = vm_function(vm, function);
    const struct type *further[VARIADIC_ARGUMENTS];
    const unsigned named = callee->parameter_count;
    const unsigned count =
        named + (callee->is_variadic ? variadic_types(vm, function, further) : 0);
    for (unsigned i = 0; i < count; i++) {
        const struct variable argument = {
            VARIABLE_ARGUMENT,
            i < named ? vm_type_of(vm, LLVMGetParam(function, i)) : further[i - named], 0, i, 0};
        if (!space_add(&pair->space, argument, i < named ? &callee->promises.parameters[i] : NULL))
            return argument.type->is_modelled ? "its arguments are too large to search"
                                              : "the interpreter does not model a parameter's type";
    }
    return NULL;
}

// The call repeats the callee's attributes, so that the two match.
static void make_site(struct side *side, LLVMValueRef function) {
    struct machine *vm = side->vm;
    const struct space *space = &side->pair->space;
    struct function *callee = vm_function(vm, function);
    struct call_site *site = &side->site;
    site->direct = callee;
    site->result.type = callee->result;
    site->signature = callee->signature;
    site->convention = callee->convention;
    site->arguments =
        (struct operands){space->argument_count, VM_NEW(vm, struct operand, space->argument_count)};
    site->promises.parameters = VM_NEW(vm, struct value_promises, space->argument_count);
    for (unsigned i = 0; i < space->argument_count; i++) {
        const bool is_named = i < callee->parameter_count;
        site->arguments.at[i].type =
            is_named ? vm_type_of(vm, LLVMGetParam(function, i)) : space_variable(space, i)->type;
        site->argument_cells += site->arguments.at[i].type->cells;
        if (!is_named)
            continue;
        const struct value_promises *own = &callee->promises.parameters[i];
        site->promises.parameters[i] = (struct value_promises){
            .abi = own->abi,
            .alignment = own->alignment,
            .stack_alignment = own->stack_alignment,
            .pointee = own->pointee,
        };
    }
    side->arguments = VM_NEW(vm, cell, site->argument_cells);
}

static bool have_one_signature(struct pair *pair, LLVMValueRef source, LLVMValueRef target) {
    struct machine *vm = pair->source.vm, *other = pair->target.vm;
    const struct function *one = vm_function(vm, source), *two = vm_function(other, target);
    bool same = one->parameter_count == two->parameter_count &&
                one->is_variadic == two->is_variadic && same_shape(one->result, two->result);
    for (unsigned i = 0; same && i < one->parameter_count; i++)
        same = same_shape(vm_type_of(vm, LLVMGetParam(source, i)),
                          vm_type_of(other, LLVMGetParam(target, i))) &&
               !((one->promises.parameters[i].abi ^ two->promises.parameters[i].abi) & ABI_BYVAL);
    return same;
}

static const char *prepare(struct pair *pair, LLVMValueRef source, LLVMValueRef target) {
    survey_function(&pair->survey, pair->source.vm, source, true);
    if (target)
        survey_function(&pair->survey, pair->target.vm, target, false);
    if (pair->survey.obstacle)
        return pair->survey.obstacle;
    if (target && !have_one_signature(pair, source, target))
        return "the two functions have different types";
    const char *obstacle = add_arguments(pair, source);
    if (obstacle)
        return obstacle;
    make_site(&pair->source, source);
    if (target)
        make_site(&pair->target, target);
    return NULL;
}

bool pair_init(struct pair *pair, LLVMValueRef source, LLVMValueRef target, const char **obstacle) {
    *pair = (struct pair){
        .input.cells = g_new(cell, INPUT_CELLS),
        .events = g_array_new(false, false, sizeof(struct event)),
        .views = g_array_new(false, false, sizeof(struct view)),
        .observed = g_array_new(false, false, sizeof(struct observed)),
        .scratch = g_ptr_array_new_with_free_func(g_free),
        .drawing = {.space = &pair->space, .constants = &pair->survey.constants},
    };
    survey_init(&pair->survey);
    space_init(&pair->space);
    side_init(&pair->source, pair, source);
    side_init(&pair->target, pair, target ? target : source);
    *obstacle = "its types or attributes are beyond the interpreter's limits";
    if (_setjmp(pair->source.vm->stop))
        return false;
    if (_setjmp(pair->target.vm->stop))
        return false;
    *obstacle = prepare(pair, source, target);
    return !*obstacle;
}

static void side_clear(struct side *side) {
    vm_free(side->vm);
    g_free(side->run.reason);
    g_string_free(side->run.behaviour.output, true);
    g_array_unref(side->run.behaviour.deopt);
}

void pair_clear(struct pair *pair) {
    side_clear(&pair->source);
    side_clear(&pair->target);
    survey_clear(&pair->survey);
    space_clear(&pair->space);
    g_free(pair->input.cells);
    g_array_unref(pair->events);
    g_array_unref(pair->views);
    g_array_unref(pair->observed);
    g_ptr_array_unref(pair->scratch);
    g_free(pair->source_text);
    g_free(pair->target_text);
}

static void call_function(struct side *side) {
    struct machine *vm = side->vm;
    cell *next = side->arguments;
    for (unsigned i = 0; i < side->pair->space.argument_count; i++) {
        const struct variable *argument = space_variable(&side->pair->space, i);
        side_take_value(side, argument, next);
        next += argument->type->cells;
    }
    vm_run_from_outside(vm, &side->site, side->arguments);
}

static void start_run(struct side *side, uint64_t steps) {
    struct pair *pair = side->pair;
    vm_reset(side->vm, steps);
    for (unsigned region = 1; region <= pair->space.region_count; region++) {
        side->objects[region] = NULL;
        side->written[region].from = side->written[region].to = 0;
    }
    side->calls = side->captured_count = 0;
    side->last_stub = NULL;
    side->finish = FINISH_PROGRAM;
    side->vm->choice = pair->input.cells[CHOICE_CELL].bits;
    pair->is_blurred = false;
    if (is_target(side))
        return;
    pair->events->len = pair->views->len = pair->observed->len = 0;
    pair->stubs_called = 0;
    if (pair->scratch->len)
        g_ptr_array_set_size(pair->scratch, 0);
    if (pair->keeps_fields)
        return;
    pair->input.variable_count = pair->space.variables->len;
    pair->input.region_count = pair->space.region_count;
}

void side_run(struct side *side, uint64_t steps) {
    struct machine *vm = side->vm;
    start_run(side, steps);
    switch (_setjmp(vm->stop)) {
    case 0:
        call_function(side);
        side->finish = FINISH_RETURNS;
        break;
    case STOP_TO_UNWIND:
        side->finish = FINISH_UNWINDS;
        break;
    case STOP_TO_EXIT:
        side->run.behaviour.status = vm->exit_status;
        break;
    default:
        break;
    }
    if (!is_target(side)) {
        side->pair->takes_hidden_address |= side->run.deviations & DEVIATION_HIDDEN_ADDRESS;
        side->run.deviations |= side->pair->takes_hidden_address ? DEVIATION_HIDDEN_ADDRESS : 0;
    }
    side->run.steps = steps - MAX(vm->steps_left, 0);
    if (side->run.verdict != VERDICT_AGREE)
        return;
    vm->steps_left = INT32_MAX;
    if (!_setjmp(vm->stop))
        observe_end(side);
}

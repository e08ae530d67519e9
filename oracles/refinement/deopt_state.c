#include "oracles/refinement/deopt_state.h"

#include "oracles/interpreter/machine/frames.h"

struct site_with_state {
    struct call_site site;
    // A call without state lies further out. Inlining drops or keeps what is beyond that one.
    bool is_partial;
};

static void *scratch(struct pair *pair, size_t size) {
    g_ptr_array_add(pair->scratch, g_malloc0(size + 1));
    return pair->scratch->pdata[pair->scratch->len - 1];
}

// Counts the operands of all frames, and those that no call without state cuts off.
static void count_state(const struct machine *vm, unsigned *all, unsigned *joined) {
    bool is_joined = true;
    for (const struct frame *frame = vm->frame - 1; frame > vm->frames; frame--) {
        const struct call_site *site = waiting_site(frame);
        is_joined &= site && site->has_deopt && !frame[1].replaced;
        *all += site ? site->deopt_count : 0;
        *joined = is_joined ? *all : *joined;
    }
}

static unsigned operands_to_compare(const struct side *side, bool *is_partial) {
    unsigned all = 0, joined = 0;
    count_state(side->vm, &all, &joined);
    *is_partial = joined < all;
    if (!is_target(side))
        return joined;
    const struct call_site *wanted = pair_event(side->pair, side->calls)->site;
    if (!wanted)
        return all;
    if (!wanted->has_deopt)
        return 0;
    return ((const struct site_with_state *)wanted)->is_partial ? MIN(all, wanted->deopt_count)
                                                                : all;
}

struct stub_call with_deopt_state(struct side *side, const struct stub_call *call) {
    const struct call_site *own = call->site;
    if (!own->has_deopt)
        return *call;
    struct pair *pair = side->pair;
    struct machine *vm = side->vm;
    struct site_with_state *longer = scratch(pair, sizeof *longer);
    struct call_site *site = &longer->site;
    *site = *own;
    site->deopt_count = operands_to_compare(side, &longer->is_partial);
    const unsigned count = site->arguments.count += site->deopt_count;
    site->arguments.at = scratch(pair, count * sizeof(struct operand));
    site->promises.parameters = scratch(pair, count * sizeof(struct value_promises));
    for (unsigned i = 0; i < own->arguments.count; i++) {
        site->arguments.at[i] = own->arguments.at[i];
        site->promises.parameters[i] = own->promises.parameters[i];
    }

    const cell **values = scratch(pair, count * sizeof(const cell *));
    unsigned next = count;
    for (const struct frame *frame = vm->frame - 1; next > own->arguments.count; frame--) {
        const struct call_site *waiting = waiting_site(frame);
        for (unsigned i = waiting ? waiting->deopt_count : 0; i-- && next > own->arguments.count;) {
            site->arguments.at[--next] = waiting->deopt[i].source;
            values[next] = vm_frame_slot(vm, frame, waiting->deopt[i].copy);
            site->argument_cells += waiting->deopt[i].source.type->cells;
        }
    }
    cell *arguments = scratch(pair, site->argument_cells * sizeof(cell));
    copy_cells(arguments, call->arguments, own->argument_cells);
    for (uint64_t at = own->argument_cells; next < count;
         at += site->arguments.at[next++].type->cells)
        copy_cells(arguments + at, values[next], site->arguments.at[next].type->cells);

    struct stub_call stated = *call;
    stated.site = site;
    stated.arguments = arguments;
    return stated;
}

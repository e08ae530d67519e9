#include "harness/campaign/tally.h"

#include "mutators/engine/mutate.h"
#include "support/child.h"

#include <math.h>

#define X(id, name) name,
static const char *const counter_names[] = {COUNTERS(X)};
static const char *const part_names[] = {CPU_PARTS(X)};
#undef X

static json_t *count_to_json(uint64_t count) {
    return json_integer((json_int_t)count);
}

static uint64_t count_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

void tally_to_json(const struct tally *tally, json_t *object) {
    json_t *verdicts = json_object(), *parts = json_object(), *mutators = json_array();
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
        json_object_set_new(object, counter_names[counter],
                            count_to_json(tally->counters[counter]));
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_object_set_new(verdicts, verdict_name(verdict),
                            count_to_json(tally->verdicts[verdict]));
    for (enum cpu_part part = 0; part < CPU_PART_COUNT; part++)
        json_object_set_new(parts, part_names[part],
                            json_real((double)tally->microseconds[part] / G_USEC_PER_SEC));
    for (unsigned i = 0; i < mutator_count(); i++) {
        const struct mutator_yield *yield = &tally->mutators[i];
        json_array_append_new(mutators,
                              json_pack("{ss so so so so}", "name", mutator_name(i), "tried",
                                        count_to_json(yield->tried), "new_coverage",
                                        count_to_json(yield->new_coverage), "new_blocks",
                                        count_to_json(yield->new_blocks), "findings",
                                        count_to_json(yield->findings)));
    }
    json_object_set_new(object, "verdicts", verdicts);
    json_object_set_new(object, "cpu_by_stage", parts);
    json_object_set_new(object, "mutators", mutators);
}

void tally_add_json(struct tally *tally, const json_t *object) {
    const json_t *verdicts = json_object_get(object, "verdicts");
    const json_t *parts = json_object_get(object, "cpu_by_stage");
    const json_t *mutators = json_object_get(object, "mutators");
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
        tally->counters[counter] += count_at(object, counter_names[counter]);
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        tally->verdicts[verdict] += count_at(verdicts, verdict_name(verdict));
    for (enum cpu_part part = 0; part < CPU_PART_COUNT; part++)
        tally->microseconds[part] +=
            llround(json_number_value(json_object_get(parts, part_names[part])) * G_USEC_PER_SEC);
    for (size_t i = 0; i < json_array_size(mutators); i++) {
        const json_t *row = json_array_get(mutators, i);
        const char *name = json_string_value(json_object_get(row, "name"));
        struct mutator_yield *yield = name ? tally_mutator(tally, name) : NULL;
        if (!yield)
            continue;
        yield->tried += count_at(row, "tried");
        yield->new_coverage += count_at(row, "new_coverage");
        yield->new_blocks += count_at(row, "new_blocks");
        yield->findings += count_at(row, "findings");
    }
}

uint64_t tally_cpu_microseconds(const struct tally *tally) {
    uint64_t total = 0;
    for (enum cpu_part part = 0; part < CPU_PART_COUNT; part++)
        total += tally->microseconds[part];
    return total;
}

uint64_t tally_verdicts_of_kind(const struct tally *tally, enum verdict_kind kind) {
    uint64_t total = 0;
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdict_kind(verdict) == kind)
            total += tally->verdicts[verdict];
    return total;
}

uint64_t cpu_microseconds_since_last(void) {
    static uint64_t last;
    uint64_t before = last;
    last = cpu_microseconds_with_children();
    return last - before;
}

struct mutator_yield *tally_mutator(struct tally *tally, const char *name) {
    for (unsigned i = 0; i < mutator_count(); i++)
        if (g_str_equal(mutator_name(i), name))
            return &tally->mutators[i];
    return NULL;
}

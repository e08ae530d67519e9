#include "harness/lane/lane.h"

#include "harness/lane/burst.h"
#include "harness/lane/parents.h"
#include "harness/patch/change/change.h"
#include "mutators/configuration/pipeline.h"
#include "mutators/lane/shapes/shapes.h"
#include "oracles/check/check.h"
#include "support/child.h"
#include "support/files.h"

enum {
    READING_PERCENT = 30, // Of the lane's time, while files wait.
    DONOR_PERCENT = 25,
    MOST_EXTRA_DEPTH = 8,
    TRACED_DEATHS = 4, // In one batch.
    // A parent's turn counts so many times as long where it ends so.
    IDLE_COST = 3,
    FAILURE_COST = 3,
    FAILING_COST = 50, // On top, where all its mutants fail.
    DEATH_COST = 1000000,
};

struct lane {
    const struct lane_options *options;
    struct rng rng;
    struct journal *journal;
    pool *parents;
    GPtrArray *files[LINEAGE_COUNT]; // Paths that are still to be read.
    GPtrArray *unchecked; // struct parent: the user's, which an aimed lane checks before all else.
    uint64_t reading_microseconds, running_microseconds;
};

lane *lane_new(const struct lane_options *options, GError **error) {
    struct journal *journal = journal_new(error);
    if (!journal)
        return NULL;
    check_warm_up();
    learn_passes();
    lane *self = g_new(lane, 1);
    *self = (lane){options,
                   {options->seed},
                   journal,
                   pool_new(),
                   .unchecked = g_ptr_array_new_with_free_func(parent_free)};
    for (enum lineage lineage = 0; lineage < LINEAGE_COUNT; lineage++)
        self->files[lineage] = g_ptr_array_new_with_free_func(g_free);
    for (unsigned shape = 0; shape < shape_count(); shape++)
        if (options->families & FAMILY_BIT(shape_family(shape)))
            pool_add_shape(self->parents, shape);
    return self;
}

void lane_free(lane *self) {
    for (enum lineage lineage = 0; lineage < LINEAGE_COUNT; lineage++)
        g_ptr_array_unref(self->files[lineage]);
    g_ptr_array_unref(self->unchecked);
    pool_free(self->parents);
    journal_free(self->journal);
    g_free(self);
}

void lane_add_seeds(lane *self, const char *path, enum lineage lineage) {
    // Standard input and pipes are the seed loader's.
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
        collect_files(path, source_has_ir_extension, self->files[lineage]);
}

static void add_roots(lane *self, const GPtrArray *sources, enum lineage lineage) {
    for (unsigned i = 0; i < sources->len; i++) {
        if (self->options->aim && lineage == LINEAGE_USER)
            g_ptr_array_add(self->unchecked, parent_new(sources->pdata[i], lineage));
        else
            pool_add(self->parents, sources->pdata[i], lineage, NULL, &self->rng);
    }
}

void lane_add_program(lane *self, GBytes *source, unsigned families) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    parents_from_program(source, families, rng_next(&self->rng), sources);
    add_roots(self, sources, LINEAGE_OWN);
}

void lane_add_parent(lane *self, GBytes *source) {
    pool_add(self->parents, source, LINEAGE_OWN, NULL, &self->rng);
}

bool lane_has_work(const lane *self, enum lineage lineage) {
    return self->files[lineage]->len || pool_size(self->parents, lineage);
}

bool lane_is_idle(const lane *self) {
    bool has_work = self->unchecked->len;
    for (enum lineage lineage = 0; lineage < LINEAGE_COUNT; lineage++)
        has_work |= lane_has_work(self, lineage);
    return !has_work;
}

// In a random order, so that a short campaign samples a large tree, and jobs start apart.
static void read_files(lane *self, unsigned microseconds) {
    const uint64_t allowed = (self->running_microseconds + microseconds) * READING_PERCENT / 100;
    for (;;) {
        const enum lineage lineage = self->files[LINEAGE_USER]->len ? LINEAGE_USER : LINEAGE_OWN;
        GPtrArray *files = self->files[lineage];
        if (!files->len ||
            (self->options->aim && lineage == LINEAGE_USER ? self->unchecked->len >= BURST_PLANS
                                                           : self->reading_microseconds > allowed))
            return;
        const uint64_t start = cpu_microseconds_with_children();
        g_autofree char *path =
            g_ptr_array_steal_index_fast(files, rng_below(&self->rng, files->len));
        g_autoptr(GBytes) source = source_read(path, NULL);
        g_autoptr(GPtrArray) sources =
            g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
        if (source)
            parents_from_seed(path, source, self->options->aim != NULL, sources);
        add_roots(self, sources, lineage);
        self->reading_microseconds += cpu_microseconds_with_children() - start;
    }
}

struct turn {
    lane_result *result;
    coverage *probes;
    unsigned count;
    struct parent *parents[BURST_PLANS];
    struct plan plans[BURST_PLANS];
    GPtrArray *offspring; // struct parent, to join the pool once no drawn parent is in use.
};

static void draw_plans(lane *self, struct turn *turn) {
    for (unsigned draws = 0; draws < 4 * BURST_PLANS && turn->count < BURST_PLANS; draws++) {
        struct parent *parent = pool_draw(self->parents, &self->rng);
        if (!parent || (turn->count && parent->machine != turn->parents[0]->machine))
            continue;
        const struct parent *donor =
            rng_percent(&self->rng, DONOR_PERCENT) ? pool_draw(self->parents, &self->rng) : NULL;
        turn->parents[turn->count] = parent;
        const uint64_t seed = rng_next(&self->rng);
        turn->plans[turn->count++] = (struct plan){parent->source,
                                                   donor && donor->shape < 0 ? donor->source : NULL,
                                                   seed,
                                                   parent->shape < 0 ? parent->root : seed,
                                                   parent->extra_depth,
                                                   .shape = parent->shape};
    }
}

static void plan_checks(lane *self, struct turn *turn) {
    for (unsigned i = self->unchecked->len; i-- > 0 && turn->count < BURST_PLANS;) {
        struct parent *parent = self->unchecked->pdata[i];
        if (turn->count && parent->machine != turn->parents[0]->machine)
            continue;
        turn->parents[turn->count] = g_ptr_array_steal_index_fast(self->unchecked, i);
        turn->plans[turn->count++] = (struct plan){parent->source, .seed = rng_next(&self->rng),
                                                   parent->root, .is_check = true, .shape = -1};
    }
}

// The burst got as far as plan `last`.
static void finish_checks(lane *self, const struct turn *turn, unsigned last) {
    for (unsigned i = 0; i < turn->count; i++) {
        struct parent *parent = turn->parents[i];
        if (i > last) {
            g_ptr_array_add(self->unchecked, parent);
            continue;
        }
        if (!parent->is_retired && !self->options->aim->only_checks)
            pool_add(self->parents, parent->source, parent->lineage, NULL, &self->rng);
        parent_free(parent);
    }
}

static enum lineage lineage_of_child(const struct parent *parent, enum record_kind kind) {
    return kind == RECORD_DIFFERING  ? LINEAGE_DIFFERING
           : kind == RECORD_REACHING ? LINEAGE_REACHING
                                     : CLAMP(parent->lineage, LINEAGE_OWN, LINEAGE_USER);
}

static void take_record(struct turn *turn, const struct lane_record *record,
                        const struct parent *parent) {
    lane_result *result = turn->result;
    if (record->kind == RECORD_BLOCKS) {
        g_array_append_vals(result->blocks, record_blocks(record), record->block_count);
    } else if (record->kind == RECORD_SUSPECT || record->kind == RECORD_NEW_SUSPECT ||
               record->kind == RECORD_TO_RUN) {
        const struct suspect_case suspect = {
            record_text(record), record->kind == RECORD_NEW_SUSPECT, record->kind == RECORD_TO_RUN};
        g_array_append_val(result->suspects, suspect);
    } else {
        struct parent *child = g_memdup2(parent, sizeof *parent);
        child->source = record_text(record);
        // One of the lane's own that has reached new code starts a line of its own.
        const bool is_root = record->block_count && parent->lineage <= LINEAGE_OWN;
        child->root = is_root ? 0 : parent->shape < 0 ? parent->root : g_bytes_hash(child->source);
        child->lineage = lineage_of_child(parent, record->kind);
        child->batches = record->block_count
                             ? &coverage_note(turn->probes, record_blocks(record)[0])->batches
                             : NULL;
        g_ptr_array_add(turn->offspring, child);
        if (!record->block_count || record->kind == RECORD_RARE_PARENT)
            return;
        const struct new_parent kept = {g_bytes_ref(child->source),
                                        g_array_new(false, false, sizeof(uint32_t))};
        g_array_append_vals(kept.blocks, record_blocks(record), record->block_count);
        g_array_append_val(result->parents, kept);
    }
}

// `first` is the turn's plan that the burst started with.
static void read_journal(const struct journal *journal, struct turn *turn, unsigned first) {
    lane_counts_add(&turn->result->counts, &journal->counts);
    for (const struct lane_record *record = NULL; (record = journal_next(journal, record));)
        take_record(turn, record, turn->parents[first + record->plan]);
    for (unsigned i = 0; i <= journal->plan; i++) {
        const struct outcome *outcome = &journal->outcomes[i];
        struct parent *parent = turn->parents[first + i];
        if (parent->shape >= 0) {
            parent->cost += (double)outcome->microseconds * (outcome->changed ? 1 : IDLE_COST) /
                            shape_weight(parent->shape);
            continue;
        }
        parent->is_retired |= outcome->is_useless;
        if (turn->plans[first + i].is_check && (outcome->differs || outcome->reaches))
            parent->lineage = outcome->differs ? LINEAGE_DIFFERING : LINEAGE_REACHING;
        parent->extra_depth +=
            outcome->repeats > outcome->mutants && parent->extra_depth < MOST_EXTRA_DEPTH;
        parent->cost += (double)outcome->microseconds * (outcome->changed ? 1 : IDLE_COST) *
                        (outcome->failures ? FAILURE_COST : 1) *
                        (1 + FAILING_COST * (double)outcome->failures / MAX(outcome->mutants, 1));
    }
}

static enum admission admit_death(struct journal *journal, uint64_t place,
                                  const struct parent *parent) {
    return journal_admit(journal, (struct failure_keys){place, place, parent->root, false});
}

// Runs the batch again, a mutant at a time, and so past the one that kills the child.
static void trace_death(lane *self, struct turn *turn, unsigned plan, uint64_t place) {
    struct journal *journal = self->journal;
    struct parent *parent = turn->parents[plan];
    parent->cost += parent->shape < 0 ? DEATH_COST : 0;
    if (!journal->in_passes) {
        turn->result->counts.own_crashes++;
        return;
    }
    turn->result->counts.failures++;
    const enum admission admission = admit_death(journal, place, parent);
    struct burst burst = {self->options, journal, &turn->plans[plan], 1, .traces = true};
    for (unsigned deaths = 0; admission != REFUSED && deaths < TRACED_DEATHS; deaths++) {
        const uint64_t next_place = run_burst(&burst);
        read_journal(journal, turn, plan);
        if (journal->finished)
            return;
        if (journal->in_passes && journal->suspect_size &&
            (deaths == 0 || admit_death(journal, next_place, parent) == ADMITTED_AS_NEW)) {
            const struct suspect_case suspect = {
                g_bytes_new(journal->suspect, journal->suspect_size),
                deaths > 0 || admission == ADMITTED_AS_NEW, false};
            g_array_append_val(turn->result->suspects, suspect);
        }

        if (journal->position <= burst.first)
            return;
        burst.first = journal->position;
    }
}

static void clear_suspect(void *suspect) {
    g_bytes_unref(((struct suspect_case *)suspect)->source);
}

static void clear_new_parent(void *parent) {
    g_bytes_unref(((struct new_parent *)parent)->source);
    g_array_unref(((struct new_parent *)parent)->blocks);
}

static lane_result *lane_result_new(void) {
    lane_result *result = g_new0(lane_result, 1);
    result->suspects = g_array_new(false, false, sizeof(struct suspect_case));
    g_array_set_clear_func(result->suspects, clear_suspect);
    result->parents = g_array_new(false, false, sizeof(struct new_parent));
    g_array_set_clear_func(result->parents, clear_new_parent);
    result->blocks = g_array_new(false, false, sizeof(uint32_t));
    return result;
}

lane_result *lane_run(lane *self, unsigned microseconds) {
    read_files(self, microseconds);
    self->running_microseconds += microseconds;
    g_autoptr(GPtrArray) offspring = g_ptr_array_new_with_free_func(g_free);
    struct turn turn = {
        .result = lane_result_new(), .probes = self->options->probes, .offspring = offspring};
    const bool checks = self->unchecked->len;
    (checks ? plan_checks : draw_plans)(self, &turn);
    if (!turn.count)
        return turn.result;
    const struct burst burst = {self->options, self->journal, turn.plans, turn.count,
                                .microseconds = microseconds};
    const uint64_t place = run_burst(&burst);
    read_journal(self->journal, &turn, 0);
    const unsigned last = self->journal->plan;
    if (!self->journal->finished)
        trace_death(self, &turn, last, place);
    if (checks)
        finish_checks(self, &turn, last);
    for (unsigned i = 0; i < offspring->len; i++) {
        struct parent *child = offspring->pdata[i];
        struct parent *added = pool_add(self->parents, child->source, child->lineage,
                                        child->root ? &child->root : NULL, &self->rng);
        if (added)
            added->batches = child->batches;
        g_bytes_unref(child->source);
    }
    return turn.result;
}

void lane_result_free(lane_result *result) {
    g_array_unref(result->suspects);
    g_array_unref(result->parents);
    g_array_unref(result->blocks);
    g_free(result);
}

void lane_counts_add(struct lane_counts *sum, const struct lane_counts *counts) {
#define X(name) sum->name += counts->name;
    LANE_COUNTS(X)
#undef X
}

GArray *differing_blocks(const uint8_t *weights, uint32_t block_count) {
    GArray *blocks = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t block = 0; block < block_count; block++) {
        if (weights[block] >= WEIGHT_DIFFERS)
            g_array_append_val(blocks, block);
    }
    return blocks;
}

#include "harness/triage/store/filing.h"

#include "harness/triage/identity.h"
#include "harness/triage/specimen.h"
#include "harness/triage/stock/script.h"
#include "harness/triage/store/guess.h"
#include "harness/triage/store/reask.h"
#include "oracles/check/explain.h"

enum { MOST_GUESSED = 512, MOST_NAMES = 32, TRIES_TO_IMPROVE = 2, KEPT_OUTPUT = 4096 };

static void summarize_run(struct run_summary *run, const struct behaviour *behaviour) {
    const GString *output = behaviour->output;
    g_autofree char *start =
        output ? g_utf8_make_valid(output->str, MIN(output->len, KEPT_OUTPUT)) : NULL;
    g_autofree char *ending = ending_text(behaviour);
    set_text(&run->output, start);
    set_text(&run->ending, ending);
}

bucket *bucket_for(const finding *found) {
    bucket *made = bucket_new();
    describe_case(&made->entry.smallest, found->source, found->result);
    entry_add_llvm(&made->entry, on_loaded_llvm());
    made->entry.smallest.baseline = stamped(found->baseline);
    set_text(&made->entry.id, found->id);
    set_text(&made->cause, g_str_equal(found->cause, found->id) ? "" : found->cause);
    set_text(&made->title, found->title);
    set_text(&made->pass, found->blame.pass);
    made->stage = found->blame.stage;
    made->flaky = found->flaky;
    made->minimal = found->ending == REDUCE_FINISHED && !found->lost;
    made->conclusive = signature_is_conclusive(found->result);
    made->stock = found->stock;
    made->entry.smallest.reach = found->reach.rank;
    for (unsigned i = 0; found->culprits && found->culprits[i]; i++) {
        g_ptr_array_add(made->culprits, g_strdup(found->culprits[i]));
        g_ptr_array_add(made->culprit_places, g_strdup(found->culprit_places[i]));
    }
    diagnosis_copy(&made->diagnosis, &found->specimen->diagnosis);
    names_add_strv(made->key, found->key_features);
    struct feature_sets sets = feature_sets_of(found->source, found->result);
    names_add_strv(made->steering, sets.steering);
    feature_sets_clear(&sets);
    if (found->result->example) {
        g_autofree char *example = counterexample_text(found->result->example, "");
        set_text(&made->example, example);
    }
    if (shows_behaviours(found->result)) {
        summarize_run(&made->expected, &found->result->expected);
        summarize_run(&made->actual, &found->result->actual);
    }
    return made;
}

bucket *bucket_for_unreproduced(const sample *waiting) {
    const struct description *smallest = &waiting->entry.smallest;
    bucket *made = bucket_new();
    made->flaky = made->unreproduced = true;
    description_copy(&made->entry.smallest, smallest);
    if (smallest->baseline.novelty == NOVELTY_NEW)
        made->entry.smallest.baseline =
            stamped(answer_of(NOVELTY_UNDECIDED, VERDICT_AGREE, "the case did not fail again"));

    g_autofree char *key = g_strconcat("unreproduced|", smallest->signature, NULL);
    char id[BUCKET_ID_SIZE];
    id_from_text(id, key);
    set_text(&made->entry.id, id);
    g_autofree char *kind = verdict_words(smallest->verdict);
    g_autofree char *title = g_strconcat(kind, ": did not happen again", NULL);
    set_text(&made->title, title);
    return made;
}

bool is_better_reproducer(const bucket *candidate, const bucket *existing) {
    if (!existing)
        return true;
    if ((candidate->stock == SCRIPT_BUG_SHOWN) != (existing->stock == SCRIPT_BUG_SHOWN))
        return candidate->stock == SCRIPT_BUG_SHOWN;
    if (!candidate->flaky && candidate->entry.smallest.reach < existing->entry.smallest.reach)
        return true;
    if (!existing->flaky && candidate->entry.smallest.reach > existing->entry.smallest.reach)
        return false;
    if (candidate->flaky != existing->flaky)
        return existing->flaky;
    return candidate->entry.smallest.instructions < existing->entry.smallest.instructions;
}

// A sample's id becomes an alias only if users have seen it, and only of one bucket.
static void absorb(bucket *home, const sample *waiting, const bucket_index *index) {
    const char *id = waiting->entry.id;
    // It has been here before: a writer was killed, or another campaign reduced it too.
    bool counted = names_contain(home->entry.aliases, id);
    entry_join(&home->entry, &waiting->entry, counted ? JOIN_SAME_FINDINGS : JOIN_OTHER_FINDINGS);
    if (waiting->listed && !indexed_bucket(index, id))
        entry_add_alias(&home->entry, id);
    if (waiting->merged) // Merging again must not bring it back.
        names_add(home->absorbed, id);
}

static bool score_guess(const store *findings, const bucket_index *index, const sample *waiting,
                        const bucket *actual, GError **error) {
    bucket *guessed = indexed_bucket(index, waiting->guess);
    if (!guessed || actual->unreproduced)
        return true;
    if (guessed == actual) {
        guessed->guesses_right++;
        return true;
    }
    guessed->guesses_wrong++;
    return store_save_bucket(findings, guessed, error);
}

static void remember_sample(bucket *home, const sample *waiting) {
    const GPtrArray *telling = waiting->entry.smallest.telling;
    names_add_all(home->cleared, telling);
    // A cheap key without a telling feature says nothing of the cause.
    if (!*waiting->guess && telling->len)
        names_add_recent(home->names, waiting->name, MOST_NAMES);
}

// For a sample whose findings a bucket has taken.
static void forget_findings(sample *waiting) {
    g_array_set_size(waiting->entry.counts, 0);
    g_ptr_array_set_size(waiting->entry.aliases, 0);
}

// The sample as it is now, and its queue: while it was reduced, it may have grown or moved.
static sample *current_sample(const store *findings, const sample *waiting, const char **queue) {
    static const char *const queues[] = {PENDING, GUESSED};
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++) {
        g_autoptr(sample) current = store_sample(findings, queues[i], waiting->name, NULL);
        *queue = queues[i];
        if (current && entry_answers_to(&current->entry, waiting->entry.id))
            return g_steal_pointer(&current);
    }
    *queue = NULL;
    sample *counted = sample_copy(waiting); // Whoever took it away has counted it.
    forget_findings(counted);
    return counted;
}

bool file_sample(const store *findings, const sample *waiting, const bucket *made,
                 GHashTable *files, GError **error) {
    const char *queue;
    g_autoptr(sample) current = current_sample(findings, waiting, &queue);
    g_autoptr(GPtrArray) buckets = store_buckets(findings);
    g_autoptr(bucket) opened = bucket_copy(made);
    g_autoptr(bucket_index) index = bucket_index_new(buckets);
    bucket *existing = home_for(index, opened);
    if (!existing && !files) // A bucket needs a reproducer, so the sample goes on waiting.
        return true;
    bucket *home = existing ? existing : opened;
    entry_join(&home->entry, &made->entry, JOIN_SAME_FINDINGS);

    if (files && is_better_reproducer(made, existing)) {
        g_autofree char *folder = store_path(findings, "%s", home->entry.id);
        if (!write_reproducer_files(folder, files, error))
            return false;
        bucket_take_reproducer(home, made);
    }
    // Another campaign, or `diverge reduce`, may know the cause by that id.
    if (!indexed_bucket(index, made->entry.id))
        entry_add_alias(&home->entry, made->entry.id);
    absorb(home, current, index);
    if (!entry_count(&home->entry))
        entry_count_one(&home->entry, findings->origin);
    remember_sample(home, current);
    if (!score_guess(findings, index, current, home, error) ||
        !store_save_bucket(findings, home, error))
        return false;
    if (queue)
        store_delete_sample(findings, queue, current->name);
    return settle_store(findings, error);
}

// The bucket takes the sample's findings, but its case is kept in case the guess is wrong.
static bool move_to_guessed(const store *findings, sample *waiting, bucket *home,
                            const bucket_index *index, GError **error) {
    g_autoptr(GBytes) source = store_sample_case(findings, PENDING, waiting);
    absorb(home, waiting, index);
    forget_findings(waiting);
    waiting->listed = false;
    set_text(&waiting->guess, home->entry.id);
    if ((source && !store_save_sample(findings, GUESSED, waiting, source, error)) ||
        !store_save_bucket(findings, home, error))
        return false;
    store_delete_sample(findings, PENDING, waiting->name);
    return true;
}

bool may_improve_on(const bucket *home, const sample *waiting) {
    return home->guesses_right < TRIES_TO_IMPROVE &&
           (home->flaky || !home->minimal || home->stock == SCRIPT_BUG_GONE ||
            waiting->entry.smallest.reach < home->entry.smallest.reach);
}

bool file_recognised(const store *findings, sample *waiting, bucket *home,
                     const bucket_index *index, GError **error) {
    names_add_all(home->cleared, waiting->entry.smallest.telling);
    waiting->recognised = true;
    if (may_improve_on(home, waiting))
        return move_to_guessed(findings, waiting, home, index, error);
    absorb(home, waiting, index);
    if (!store_save_bucket(findings, home, error))
        return false;
    store_delete_sample(findings, PENDING, waiting->name);
    return true;
}

static bool settle_pending(const store *findings, const GPtrArray *buckets,
                           const bucket_index *index, GError **error) {
    g_autoptr(GPtrArray) pending = store_samples(findings, PENDING);
    // By entry_kind, the sample that is listed.
    g_autoptr(GHashTable) standing_for =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < pending->len; i++) {
        sample *waiting = pending->pdata[i];
        bucket *home = guess_bucket(buckets, waiting);
        g_autofree char *kind = entry_kind(&waiting->entry);
        if (home && !move_to_guessed(findings, waiting, home, index, error))
            return false;
        if (!home && (waiting->listed || !g_hash_table_contains(standing_for, kind)))
            g_hash_table_insert(standing_for, g_steal_pointer(&kind), waiting);
    }
    g_autoptr(GList) standing = g_hash_table_get_values(standing_for);
    for (const GList *each = standing; each; each = each->next) {
        sample *waiting = each->data;
        if (waiting->listed)
            continue;
        waiting->listed = true;
        if (!store_save_sample(findings, PENDING, waiting, NULL, error))
            return false;
    }
    return true;
}

// The surest guesses go first.
static void limit_guessed(const store *findings, const bucket_index *index) {
    g_auto(GStrv) names = store_names(findings, GUESSED);
    if (g_strv_length(names) <= MOST_GUESSED)
        return;
    g_autoptr(GPtrArray) guesses = store_samples(findings, GUESSED);
    for (unsigned tenths = 0; tenths <= 10; tenths++) {
        for (unsigned i = guesses->len; i-- > 0 && guesses->len > MOST_GUESSED * 3 / 4;) {
            const sample *waiting = guesses->pdata[i];
            const bucket *guessed = indexed_bucket(index, waiting->guess);
            if ((guessed ? guess_uncertainty(guessed, waiting) : 1) * 10 > tenths)
                continue;
            store_delete_sample(findings, GUESSED, waiting->name);
            g_ptr_array_remove_index(guesses, i);
        }
    }
}

bool settle_store(const store *findings, GError **error) {
    g_autoptr(GPtrArray) buckets = store_buckets(findings);
    g_autoptr(bucket_index) index = bucket_index_new(buckets);
    if (!store_refresh_known(findings, buckets, error) ||
        !settle_pending(findings, buckets, index, error))
        return false;
    limit_guessed(findings, index);
    store_remove_leftovers(findings);
    return true;
}

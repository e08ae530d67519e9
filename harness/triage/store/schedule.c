// Chooses the finding to reduce next, and reduces it.
#include "harness/baseline/baseline.h"
#include "harness/triage/store/buckets.h"

#include "harness/triage/identity.h"
#include "harness/triage/reproducer/reproducer.h"
#include "harness/triage/store/filing.h"
#include "harness/triage/store/guess.h"
#include "harness/triage/store/recognition.h"
#include "ir/case/directives.h"
#include "oracles/x86/processor.h"
#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_ROUNDS = 4,        // Budgets that one finding may use up before it is filed as it is.
    GUESSED_TURN = 4,       // Every so many reductions, a guess goes before what is unexplained.
    SMALL_SIZE = 8,         // Instructions. Triage takes about twice as long at three times this.
    MOST_OTHER_BUILDS = 16, // That a sample remembers.
};

struct job {
    sample *sample;
    const char *queue;
    GBytes *source;
    double priority;
};

static bool is_hang(const sample *waiting) {
    return waiting->entry.smallest.verdict == VERDICT_COMPILER_HANG;
}

// What the sample may teach, for what it will cost. Each attempt that came to nothing halves it.
static double weigh(double promise, const sample *waiting) {
    double cost = sqrt(1 + (double)waiting->entry.smallest.instructions / SMALL_SIZE);
    if (is_hang(waiting))
        cost *= 10;
    // The others have a message, which says much before they are reduced.
    if (waiting->entry.smallest.verdict != VERDICT_WRONG_CODE)
        promise *= 0.6;
    return promise / cost / exp2((double)MIN(waiting->attempts, 30));
}

// New findings go first, whatever they cost, and old ones last.
static int by_priority(const void *left, const void *right) {
    const int order = (int)entry_novelty(&((const struct job *)left)->sample->entry) -
                      (int)entry_novelty(&((const struct job *)right)->sample->entry);
    if (order)
        return order;
    double gap = ((const struct job *)right)->priority - ((const struct job *)left)->priority;
    return (gap > 0) - (gap < 0);
}

static void job_clear(void *element) {
    struct job *job = element;
    g_clear_pointer(&job->sample, sample_free);
    g_clear_pointer(&job->source, g_bytes_unref);
}

static GArray *ranked_jobs(const store *findings, bool only_unexplained) {
    GArray *jobs = g_array_new(false, false, sizeof(struct job));
    g_array_set_clear_func(jobs, job_clear);
    g_autoptr(GPtrArray) buckets = store_buckets(findings);
    g_autoptr(bucket_index) index = bucket_index_new(buckets);
    g_autoptr(GPtrArray) pending = store_samples(findings, PENDING);
    g_autoptr(GPtrArray) guesses =
        only_unexplained ? samples_new() : store_samples(findings, GUESSED);

    for (unsigned i = 0; i < pending->len; i++) {
        sample *waiting = g_steal_pointer(&pending->pdata[i]);
        struct job job = {waiting, PENDING, NULL, weigh(guess_novelty(buckets, waiting), waiting)};
        g_array_append_val(jobs, job);
    }
    // Unexplained findings may never stop coming, and a wrong guess hides a bug as well.
    bool their_turn = g_random_int_range(0, GUESSED_TURN) == 0;
    for (unsigned i = 0; i < guesses->len; i++) {
        sample *waiting = guesses->pdata[i];
        // A bucket found since may explain it better.
        const bucket *guessed = waiting->recognised ? indexed_bucket(index, waiting->guess)
                                                    : guess_bucket(buckets, waiting);
        if (guessed && waiting->recognised && !may_improve_on(guessed, waiting))
            continue;
        double uncertainty = guessed ? guess_uncertainty(guessed, waiting) : 1;
        if (uncertainty == 0)
            continue;
        set_text(&waiting->guess, guessed ? guessed->entry.id : "");
        struct job job = {g_steal_pointer(&guesses->pdata[i]), GUESSED, NULL,
                          weigh(uncertainty * (their_turn ? 2 : uncertainty), waiting)};
        g_array_append_val(jobs, job);
    }
    g_array_sort(jobs, by_priority);
    return jobs;
}

static bool was_found_on_this_llvm(const sample *waiting) {
    const struct entry *entry = &waiting->entry;
    return entry->majors->len == 1 && entry->builds->len == 1 &&
           names_contain(entry->builds, on_loaded_llvm().build);
}

// A finding waits for an LLVM on which it fails, and for a CPU that can run it.
static bool can_try_here(const sample *waiting) {
    if (names_contain(waiting->not_on, on_loaded_llvm().build))
        return false;
    struct config config = config_default();
    if (waiting->entry.smallest.verdict != VERDICT_WRONG_CODE ||
        is_violation(&waiting->entry.smallest) ||
        !config_parse(&config, waiting->entry.smallest.config, NULL))
        return true;
    g_autofree char *missing = missing_host_feature(config.cpu, config.features);
    return !missing;
}

static bool is_wanted(const sample *waiting, const struct reduce_options *options) {
    const enum novelty novelty = entry_novelty(&waiting->entry);
    return options->only_new
               ? novelty == NOVELTY_NEW
               : novelty < NOVELTY_FIXED || (novelty == NOVELTY_OLD && options->reduces_old);
}

// A claim is a lock on one byte of a file, which the kernel lets go however its holder ends.
static bool claim(int claims, const sample *waiting) {
    struct flock byte = {
        .l_type = F_WRLCK, .l_start = g_str_hash(waiting->entry.id) >> 1, .l_len = 1};
    return fcntl(claims, F_SETLK, &byte) == 0;
}

static bool open_claims(const store *findings, int *claims, GError **error) {
    g_autofree char *path = store_path(findings, ".claims");
    *claims = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    return *claims >= 0 || fail_with(error, "cannot open %s: %s", path, g_strerror(errno));
}

// Leaves job->sample NULL where there is nothing to do.
static bool take_job(const char *folder, const struct reduce_options *options,
                     bool only_unexplained, int *claims, struct job *job, GError **error) {
    g_autoptr(store) findings = store_open_locked(folder, error);
    if (!findings || !settle_store(findings, error) || !open_claims(findings, claims, error))
        return false;

    g_autoptr(GArray) jobs = ranked_jobs(findings, only_unexplained);
    for (unsigned i = 0; i < jobs->len; i++) {
        struct job *next = &g_array_index(jobs, struct job, i);
        if (!is_wanted(next->sample, options) || !can_try_here(next->sample))
            continue;
        next->source = store_sample_case(findings, next->queue, next->sample);
        if (!next->source || !claim(*claims, next->sample))
            continue;
        *job = *next;
        *next = (struct job){0};
        // Noted first, so that a case which kills its triage does not hold up the others.
        job->sample->attempts++;
        return store_save_sample(findings, job->queue, job->sample, NULL, error);
    }
    return true;
}

// The job's sample as it is now, or NULL if another process has filed it.
static sample *reload_sample(const store *findings, const struct job *job) {
    g_autoptr(sample) waiting = store_sample(findings, job->queue, job->sample->name, NULL);
    return waiting && entry_answers_to(&waiting->entry, job->sample->entry.id)
               ? g_steal_pointer(&waiting)
               : NULL;
}

// Keeps what an unfinished reduction has reached, for the next to go on from. What is left of a
// hang may be only slow, so it is kept beside the case and not in its place.
static bool save_progress(const char *folder, const struct job *job, const finding *found,
                          GError **error) {
    g_autoptr(store) findings = store_open_locked(folder, error);
    if (!findings)
        return false;
    g_autoptr(sample) waiting = reload_sample(findings, job);
    if (!waiting)
        return true;
    if (is_hang(waiting)) {
        g_autofree char *text = source_text(found->source);
        set_text(&waiting->progress, text);
    } else {
        g_autofree char *original =
            source_is_bitcode(job->source) ? NULL : source_text(job->source);
        if (!*waiting->original)
            set_text(&waiting->original, original);
        describe_case(&waiting->entry.smallest, found->source, found->result);
        set_text(&waiting->entry.smallest.signature, job->sample->entry.smallest.signature);
    }
    waiting->rounds += found->ending == REDUCE_OUT_OF_TIME;
    // The attempt did not come to nothing, but it keeps workers from replacing the case.
    waiting->attempts = 1;
    return store_save_sample(findings, job->queue, waiting, is_hang(waiting) ? NULL : found->source,
                             error);
}

static bool leave_to_its_llvm(const char *folder, const struct job *job, GError **error) {
    g_autoptr(store) findings = store_open_locked(folder, error);
    if (!findings)
        return false;
    g_autoptr(sample) waiting = reload_sample(findings, job);
    if (!waiting)
        return true;
    waiting->attempts = MAX(waiting->attempts - 1, *waiting->original || *waiting->progress);
    names_add_recent(waiting->not_on, on_loaded_llvm().build, MOST_OTHER_BUILDS);
    return store_save_sample(findings, job->queue, waiting, NULL, error);
}

// The case as it was found.
static GBytes *original_of(const struct job *job) {
    const char *text = job->sample->original;
    return *text ? g_bytes_new(text, strlen(text)) : g_bytes_ref(job->source);
}

static bool file_locked(const char *folder, const struct job *job, const bucket *made,
                        GHashTable *files, GError **error) {
    g_autoptr(store) findings = store_open_locked(folder, error);
    return findings && file_sample(findings, job->sample, made, files, error);
}

static bool drop(const char *folder, const struct job *job, GError **error) {
    g_autoptr(store) findings = store_open_locked(folder, error);
    if (findings)
        store_delete_sample(findings, job->queue, job->sample->name);
    return findings && settle_store(findings, error);
}

// Only the LLVM that found it can say that it is flaky.
static bool file_unreproduced(const char *folder, const struct job *job,
                              const struct reduce_options *options, GError **error) {
    if (!was_found_on_this_llvm(job->sample))
        return leave_to_its_llvm(folder, job, error);
    if (options->only_new)
        return drop(folder, job, error);
    g_autoptr(bucket) made = bucket_for_unreproduced(job->sample);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(files, (void *)"repro.ll", job->source);
    return file_locked(folder, job, made, files, error);
}

static bool is_interrupted(const struct reduce_options *options) {
    return options->interrupted && *options->interrupted;
}

struct filing {
    const char *folder;
    const struct reduce_options *options;
    GError *error;
};

// `diverge patch` is waiting for its first finding, which has no bucket to be compared with.
static bool is_awaited(const struct filing *filing) {
    g_autoptr(store) unlocked = store_open(filing->folder);
    g_autoptr(GPtrArray) known = filing->options->only_new ? store_known(unlocked) : NULL;
    return known && !count_new(known);
}

// The bucket that has the finding's cause, or NULL.
static bucket *find_home(struct filing *filing, finding *found) {
    if (filing->error || is_awaited(filing))
        return NULL;
    g_autoptr(recogniser) buckets = recogniser_new(filing->folder, filing->options);
    const bucket *same = bucket_with_cause(buckets, found);
    if (!recogniser_save(buckets, &filing->error))
        return NULL;
    g_autoptr(store) unlocked = store_open(filing->folder);
    return same                                     ? bucket_copy(same)
           : signature_is_conclusive(found->result) ? store_bucket(unlocked, found->id, NULL)
                                                    : NULL;
}

static bool file_reduced(const char *folder, const struct job *job, finding *found,
                         const struct reduce_options *options, GError **error) {
    if (found->baseline.broken)
        return fail_with(error, "the baseline cannot be used: %s", found->baseline.note);
    if (options->only_new && found->baseline.novelty != NOVELTY_NEW)
        return drop(folder, job, error);
    struct filing filing = {folder, options, NULL};
    g_autoptr(bucket) same = find_home(&filing, found);
    if (filing.error) {
        g_propagate_error(error, filing.error);
        return false;
    }
    found->known &= same != NULL; // Cures that worked a moment ago may have done so by luck.
    if (same && !found->known)    // Its case may become the bucket's.
        specimen_diagnose(found->specimen);
    if (is_interrupted(options))
        return save_progress(folder, job, found, error);
    if (!found->known)
        name_cause(found);
    g_autoptr(store) unlocked = store_open(folder);
    g_autoptr(GPtrArray) buckets = store_buckets(unlocked);
    g_autoptr(bucket_index) index = bucket_index_new(buckets);
    g_autoptr(bucket) made = bucket_for(found);
    if (same)
        set_text(&made->cause, bucket_cause(same));
    else
        set_apart(index, made);
    if (same && found->known) // Without a diagnosis, its own id says little.
        set_text(&made->entry.id, same->entry.id);
    const bucket *home = home_for(index, made);
    g_strlcpy(found->id, home ? home->entry.id : made->entry.id, sizeof found->id);
    if (home && (found->known || !is_better_reproducer(made, home)))
        return file_locked(folder, job, made, NULL, error);

    // Each other version could take a whole budget to say that it hangs too.
    if (found->result->verdict == VERDICT_COMPILER_HANG || options->only_new) {
        add_loaded_version(made->versions, found->result, found->flaky);
    } else {
        g_array_unref(made->versions);
        made->versions = version_table(found->source, options->interrupted);
    }
    // The signal may have ended the programs that made the table.
    if (is_interrupted(options))
        return save_progress(folder, job, found, error);
    g_autoptr(GHashTable) files = reproducer_files(found, made->versions, error);
    if (!files)
        return false;
    g_hash_table_insert(files, g_strdup("original.ll"), original_of(job));
    return file_locked(folder, job, made, files, error);
}

// A reproducer that is only a little smaller is not worth the stock tools and a table of versions.
static bool has_good_reproducer(finding *found, void *filing) {
    g_autoptr(bucket) filed = find_home(filing, found);
    return filed && entry_novelty(&filed->entry) == found->baseline.novelty &&
           filed->stock != SCRIPT_BUG_GONE && (found->flaky || !filed->flaky) &&
           (json_int_t)found->instructions * 4 >= filed->entry.smallest.instructions * 3;
}

// Whoever recorded a hang has waited out the full limit, so a short one does until it is filed.
static struct reduce_options options_for(const struct job *job, struct reduce_options options) {
    options.stays_new = baseline_library() && entry_novelty(&job->sample->entry) == NOVELTY_NEW;
    if (is_hang(job->sample))
        options.check.compile_ms = MIN(options.check.compile_ms,
                                       quick_compile_ms(job->sample->entry.smallest.instructions));
    return options;
}

// Where the reduced case proves to be only slow, the one that was recorded is filed as it is.
static bool file_hang(const char *folder, const struct job *job, finding *found,
                      const struct reduce_options *options, GError **error) {
    g_autoptr(check_result) result = check_source("finding", found->source, &options->check);
    if (is_interrupted(options))
        return save_progress(folder, job, found, error);
    if (result->verdict == VERDICT_COMPILER_HANG && found->ending != REDUCE_NOT_FAILING)
        return file_reduced(folder, job, found, options, error);
    struct reduce_options no_time = options_for(job, *options);
    no_time.cpu_seconds = DBL_MIN;
    g_autoptr(finding) whole = triage("finding", job->source, &no_time);
    return whole->ending == REDUCE_NOT_FAILING ? file_unreproduced(folder, job, options, error)
                                               : file_reduced(folder, job, whole, options, error);
}

static bool fails_as_recorded(const struct job *job, const struct reduce_options *options) {
    g_autoptr(check_result) result = check_source("finding", job->source, &options->check);
    g_autofree char *signature =
        verdict_is_finding(result->verdict) ? signature_of(job->source, result) : NULL;
    return g_strcmp0(signature, job->sample->entry.smallest.signature) == 0;
}

static bool reduce_and_file(const char *folder, struct job *job,
                            const struct reduce_options *options, GError **error) {
    sample *waiting = job->sample;
    const char *progress = waiting->progress;
    g_autoptr(GBytes) source =
        *progress ? g_bytes_new(progress, strlen(progress)) : g_bytes_ref(job->source);
    const struct reduce_options suited = options_for(job, *options);
    struct filing filing = {folder, options, NULL};
    g_autoptr(finding) found =
        triage_unless_known("finding", source, &suited, has_good_reproducer, &filing);
    if (filing.error) {
        g_propagate_error(error, filing.error);
        return false;
    }
    const bool failed = found->ending != REDUCE_NOT_FAILING;
    if (is_interrupted(options))
        return !failed || save_progress(folder, job, found, error);
    if (!failed &&
        *waiting->original) { // An earlier round lost the failure: one last from the start.
        g_bytes_unref(job->source);
        job->source = original_of(job);
        set_text(&waiting->original, "");
        waiting->rounds = MOST_ROUNDS;
        return reduce_and_file(folder, job, options, error);
    }
    if (!failed)
        return *progress ? file_hang(folder, job, found, options, error)
                         : file_unreproduced(folder, job, options, error);
    if (found->ending == REDUCE_OUT_OF_TIME && waiting->rounds + 1 < MOST_ROUNDS)
        return save_progress(folder, job, found, error);
    if (is_hang(waiting) && !found->known)
        return file_hang(folder, job, found, options, error);
    return file_reduced(folder, job, found, options, error);
}

static bool do_job(const char *folder, struct job *job, const struct reduce_options *options,
                   GError **error) {
    if (was_found_on_this_llvm(job->sample) || fails_as_recorded(job, options))
        return reduce_and_file(folder, job, options, error);
    return is_interrupted(options) || leave_to_its_llvm(folder, job, error);
}

static bool is_in_backlog(const sample *waiting, const struct reduce_options *options) {
    return is_wanted(waiting, options) && can_try_here(waiting);
}

unsigned buckets_backlog(const char *folder, const struct reduce_options *options) {
    g_autoptr(store) findings = store_open(folder);
    g_autoptr(GPtrArray) pending = store_samples(findings, PENDING);
    unsigned count = 0;
    for (unsigned i = 0; i < pending->len; i++)
        count += is_in_backlog(pending->pdata[i], options);
    return count;
}

// In the order of reduction, up to the first that must be reduced. Those behind it would only have
// to be tried again, on the bucket that it opens.
static enum triage_step recognise_pending(const char *folder, const struct reduce_options *options,
                                          GError **error) {
    g_autoptr(store) unlocked = store_open(folder);
    g_autoptr(GArray) jobs = ranked_jobs(unlocked, true);
    int claims = -1;
    if (!jobs->len || !open_claims(unlocked, &claims, error))
        return jobs->len ? TRIAGE_FAILED : TRIAGE_IDLE;
    g_autoptr(recogniser) buckets = recogniser_new(folder, options);
    bool has_missed = false, has_filed = false;
    for (unsigned i = 0; i < jobs->len && !has_missed && !is_interrupted(options); i++) {
        const sample *waiting = g_array_index(jobs, struct job, i).sample;
        if (!is_in_backlog(waiting, options) || !was_found_on_this_llvm(waiting) ||
            !claim(claims, waiting))
            continue;
        g_autoptr(GBytes) source = is_worth_recognising(buckets, waiting)
                                       ? store_sample_case(unlocked, PENDING, waiting)
                                       : NULL;
        const bool is_recognised = source && recognise_sample(buckets, waiting, source);
        has_filed |= is_recognised;
        has_missed |= !is_recognised;
    }
    const bool is_saved = recogniser_save(buckets, error);
    close(claims);
    return !is_saved ? TRIAGE_FAILED : has_filed ? TRIAGE_WORKED : TRIAGE_IDLE;
}

static enum triage_step reduce_next(const char *folder, const struct reduce_options *options,
                                    bool only_unexplained, GError **error) {
    int claims = -1;
    struct job job = {0};
    enum triage_step step = TRIAGE_FAILED;
    if (take_job(folder, options, only_unexplained, &claims, &job, error)) {
        if (!job.sample)
            step = TRIAGE_IDLE;
        else if (do_job(folder, &job, options, error))
            step = TRIAGE_WORKED;
    }
    job_clear(&job);
    if (claims >= 0)
        close(claims);
    return step;
}

static enum triage_step diagnose_next(const char *folder, const struct reduce_options *options,
                                      GError **error) {
    g_autoptr(recogniser) buckets = recogniser_new(folder, options);
    const bool has_worked = diagnose_next_bucket(buckets);
    return !recogniser_save(buckets, error) ? TRIAGE_FAILED
           : has_worked                     ? TRIAGE_WORKED
                                            : TRIAGE_IDLE;
}

enum triage_step buckets_triage_next(const char *folder, const struct reduce_options *options,
                                     bool only_unexplained, GError **error) {
    const enum triage_step recognition = recognise_pending(folder, options, error);
    if (recognition == TRIAGE_FAILED || is_interrupted(options))
        return recognition;
    const enum triage_step step = reduce_next(folder, options, only_unexplained, error);
    if (step != TRIAGE_IDLE)
        return step;
    return recognition == TRIAGE_WORKED ? recognition : diagnose_next(folder, options, error);
}

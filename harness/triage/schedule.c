// Chooses the finding to reduce next, and reduces it.
#include "harness/triage/buckets.h"

#include "harness/triage/directives.h"
#include "harness/triage/entry.h"
#include "harness/triage/filing.h"
#include "harness/triage/guess.h"
#include "harness/triage/replay.h"
#include "harness/triage/reproducer.h"
#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_ROUNDS = 4,    // Budgets that one finding may use up before it is filed as it is.
    DOUBTS_TURN = 4,    // Every so many reductions, a doubt goes before what is unexplained.
    TYPICAL_SIZE = 200, // Instructions.
};

struct job {
    json_t *sample;
    const char *shelf;
    GBytes *source;
    double priority;
};

static bool has_verdict(const json_t *sample, enum verdict verdict) {
    return g_str_equal(entry_text(sample, "verdict"), verdict_name(verdict));
}

static bool is_hang(const json_t *sample) {
    return has_verdict(sample, VERDICT_COMPILER_HANG);
}

// What the sample may teach, for what it will cost. Each attempt that came to nothing halves it.
static double weigh(double promise, const json_t *sample) {
    double size = (double)entry_number(sample, "instructions");
    double cost = sqrt(1 + size / TYPICAL_SIZE);
    if (is_hang(sample))
        cost *= 10;
    // The others have a message, which says much before they are reduced.
    if (!has_verdict(sample, VERDICT_WRONG_CODE))
        promise *= 0.6;
    return promise / cost / exp2((double)MIN(entry_number(sample, "attempts"), 30));
}

static int by_priority(const void *left, const void *right) {
    double gap = ((const struct job *)right)->priority - ((const struct job *)left)->priority;
    return (gap > 0) - (gap < 0);
}

static void job_clear(void *element) {
    struct job *job = element;
    g_clear_pointer(&job->sample, json_decref);
    g_clear_pointer(&job->source, g_bytes_unref);
}

static GArray *ranked_jobs(const store *findings, bool only_new) {
    GArray *jobs = g_array_new(false, false, sizeof(struct job));
    g_array_set_clear_func(jobs, job_clear);
    g_autoptr(json_t) buckets = store_buckets(findings);
    g_autoptr(json_t) pending = store_shelf(findings, PENDING);
    g_autoptr(json_t) doubts = only_new ? NULL : store_shelf(findings, DOUBTS);

    for (size_t i = 0; i < json_array_size(pending); i++) {
        json_t *sample = json_array_get(pending, i);
        struct job job = {json_incref(sample), PENDING, NULL,
                          weigh(guess_novelty(buckets, sample), sample)};
        g_array_append_val(jobs, job);
    }
    // Unexplained findings may never stop coming, and a wrong guess hides a bug as well.
    bool their_turn = g_random_int_range(0, DOUBTS_TURN) == 0;
    for (size_t i = 0; i < json_array_size(doubts); i++) {
        json_t *sample = json_array_get(doubts, i);
        // A bucket found since may explain it better.
        const json_t *bucket = guess_bucket(buckets, sample);
        double doubt = bucket ? guess_doubt(bucket, sample) : 1;
        if (doubt == 0)
            continue;
        entry_set_text(sample, "guess", entry_text(bucket, "id"));
        struct job job = {json_incref(sample), DOUBTS, NULL,
                          weigh(doubt * (their_turn ? 2 : doubt), sample)};
        g_array_append_val(jobs, job);
    }
    g_array_sort(jobs, by_priority);
    return jobs;
}

// A claim is a lock on one byte of a file, which the kernel lets go however its holder ends.
static bool claim(int claims, const json_t *sample) {
    struct flock byte = {
        .l_type = F_WRLCK, .l_start = g_str_hash(entry_text(sample, "id")) >> 1, .l_len = 1};
    return fcntl(claims, F_SETLK, &byte) == 0;
}

// Leaves job->sample NULL where there is nothing to do.
static bool take_job(const char *folder, bool only_new, int *claims, struct job *job,
                     GError **error) {
    g_autoptr(store) findings = store_open_locked(folder, error);
    if (!findings || !settle_store(findings, error))
        return false;
    g_autofree char *path = store_path(findings, ".claims");
    *claims = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (*claims < 0)
        return fail_with(error, "cannot open %s: %s", path, g_strerror(errno));

    g_autoptr(GArray) jobs = ranked_jobs(findings, only_new);
    for (unsigned i = 0; i < jobs->len; i++) {
        struct job *next = &g_array_index(jobs, struct job, i);
        next->source = store_sample_case(findings, next->shelf, next->sample);
        if (!next->source || !claim(*claims, next->sample))
            continue;
        *job = *next;
        *next = (struct job){0};
        // Noted first, so that a case which kills its triage does not hold up the others.
        entry_increment(job->sample, "attempts");
        return store_save_sample(findings, job->shelf, job->sample, NULL, error);
    }
    return true;
}

// Keeps what an unfinished reduction has reached, for the next to go on from. What is left of a
// hang may be only slow, so it is kept beside the case and not in its place.
static bool save_progress(const char *folder, const struct job *job, const finding *found,
                          GError **error) {
    g_autoptr(store) findings = store_open_locked(folder, error);
    if (!findings)
        return false;
    g_autoptr(json_t) sample = store_sample(findings, job->shelf, entry_text(job->sample, "name"));
    if (!sample || !entry_answers_to(sample, entry_text(job->sample, "id")))
        return true;
    if (is_hang(sample)) {
        g_autofree char *text = source_text(found->source);
        entry_set_text(sample, "progress", text);
    } else {
        g_autoptr(json_t) description = entry_describe(found->source, found->result);
        json_object_del(description, "signature");
        json_object_update(sample, description);
    }
    if (found->ending == REDUCE_OUT_OF_TIME)
        entry_increment(sample, "rounds");
    // The attempt did not come to nothing, but it keeps workers from replacing the case.
    json_object_set_new(sample, "attempts", json_integer(1));
    return store_save_sample(findings, job->shelf, sample, is_hang(sample) ? NULL : found->source,
                             error);
}

static bool file_locked(const char *folder, const struct job *job, const json_t *bucket,
                        GHashTable *files, GError **error) {
    g_autoptr(store) findings = store_open_locked(folder, error);
    return findings && file_sample(findings, job->sample, bucket, files, error);
}

static bool file_unreproduced(const char *folder, const struct job *job, GError **error) {
    g_autoptr(json_t) bucket = bucket_for_unreproduced(job->sample);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(files, (void *)"repro.ll", job->source);
    return file_locked(folder, job, bucket, files, error);
}

static bool file_reduced(const char *folder, const struct job *job, const finding *found,
                         const struct reduce_options *options, GError **error) {
    g_autoptr(store) unlocked = store_open(folder);
    g_autoptr(json_t) buckets = store_buckets(unlocked);
    g_autoptr(json_t) bucket = bucket_for(found, NULL);
    if (found->known || !is_better_reproducer(bucket, same_bucket(buckets, bucket)))
        return file_locked(folder, job, bucket, NULL, error);

    // Each other version could take a whole budget to say that it hangs too.
    g_autoptr(json_t) versions =
        found->result->verdict == VERDICT_COMPILER_HANG
            ? json_pack("[o]", loaded_version_row(found->result, found->flaky))
            : version_table(found->source, options->interrupted, error);
    g_autoptr(GHashTable) files = versions ? reproducer_files(found, versions, error) : NULL;
    if (!files)
        return false;
    // The signal may have ended the programs that made the table.
    if (options->interrupted && *options->interrupted)
        return save_progress(folder, job, found, error);
    g_hash_table_insert(files, g_strdup("original.ll"), g_bytes_ref(job->source));
    json_object_set(bucket, "versions", versions);
    return file_locked(folder, job, bucket, files, error);
}

// A reproducer that is only a little smaller is not worth the stock tools and a table of versions.
static bool has_good_reproducer(const finding *found, const void *folder) {
    g_autoptr(store) unlocked = store_open(folder);
    g_autoptr(json_t) bucket = store_bucket(unlocked, found->id);
    return bucket && !json_is_false(json_object_get(bucket, "stock")) &&
           (found->flaky || !entry_flag(bucket, "flaky")) &&
           (json_int_t)found->instructions * 4 >= entry_number(bucket, "instructions") * 3;
}

// Whoever recorded a hang has waited out the full limit, so a short one does until it is filed.
static struct reduce_options options_for(const struct job *job, struct reduce_options options) {
    if (is_hang(job->sample))
        options.check.compile_ms = MIN(options.check.compile_ms,
                                       quick_compile_ms(entry_number(job->sample, "instructions")));
    return options;
}

// Where the reduced case proves to be only slow, the one that was recorded is filed as it is.
static bool file_hang(const char *folder, const struct job *job, const finding *found,
                      const struct reduce_options *options, GError **error) {
    g_autoptr(check_result) result = check_source("finding", found->source, &options->check);
    if (options->interrupted && *options->interrupted)
        return save_progress(folder, job, found, error);
    if (result->verdict == VERDICT_COMPILER_HANG && found->ending != REDUCE_NOT_FAILING)
        return file_reduced(folder, job, found, options, error);
    struct reduce_options no_time = options_for(job, *options);
    no_time.cpu_seconds = DBL_MIN;
    g_autoptr(finding) whole = triage("finding", job->source, &no_time);
    return whole->ending == REDUCE_NOT_FAILING ? file_unreproduced(folder, job, error)
                                               : file_reduced(folder, job, whole, options, error);
}

static bool do_job(const char *folder, const struct job *job, const struct reduce_options *options,
                   GError **error) {
    const char *progress = entry_text(job->sample, "progress");
    g_autoptr(GBytes) source =
        *progress ? g_bytes_new(progress, strlen(progress)) : g_bytes_ref(job->source);
    const struct reduce_options suited = options_for(job, *options);
    g_autoptr(finding) found =
        triage_unless_known("finding", source, &suited, has_good_reproducer, folder);
    bool interrupted = options->interrupted && *options->interrupted;
    if (found->ending == REDUCE_NOT_FAILING && *progress && !interrupted)
        return file_hang(folder, job, found, options, error);
    if (found->ending == REDUCE_NOT_FAILING)
        return interrupted || file_unreproduced(folder, job, error);
    bool may_go_on = found->ending == REDUCE_OUT_OF_TIME &&
                     entry_number(job->sample, "rounds") + 1 < MOST_ROUNDS;
    if (interrupted || may_go_on)
        return save_progress(folder, job, found, error);
    if (is_hang(job->sample) && !found->known)
        return file_hang(folder, job, found, options, error);
    return file_reduced(folder, job, found, options, error);
}

enum triage_step buckets_triage_next(const char *folder, const struct reduce_options *options,
                                     bool only_new, GError **error) {
    int claims = -1;
    struct job job = {0};
    enum triage_step step = TRIAGE_FAILED;
    if (take_job(folder, only_new, &claims, &job, error)) {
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

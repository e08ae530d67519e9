#include "harness/campaign/driver/driver.h"

#include "harness/campaign/driver/checkpoint.h"
#include "harness/campaign/driver/supervisor.h"
#include "harness/campaign/driver/view.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/node.h"
#include "harness/campaign/overview.h"
#include "harness/campaign/own_llvm.h"
#include "harness/campaign/reserve.h"
#include "harness/campaign/summary.h"
#include "harness/reduce/novelty.h"
#include "harness/triage/store/buckets.h"
#include "ir/libllvm/library.h"
#include "mutators/engine/mutate.h"
#include "oracles/result/family.h"
#include "support/error.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <xxhash.h>

enum { TICK_MILLISECONDS = 100, FAIL_FAST_TICK_MILLISECONDS = 10 };

#define VIEW_SECONDS 0.5
#define SPEED_MEMORY_SECONDS 5.0
#define HURRY_SHARE 0.5
#define CLOSING_SHARE 0.1
#define LONGEST_CLOSING_SECONDS 60.0

struct driver {
    const struct campaign_options *options;
    struct shared_state *shared;
    struct supervisor supervisor;
    struct checkpoint checkpoint;
    struct view view;
    gint64 started_at;
    double budget; // Seconds; 0 for no limit.
    clock_t charged;

    double speed, speed_measured_at;
    uint64_t execs_then, starting_counters[COUNTER_COUNT];

    GPtrArray *buckets;
    uint64_t changes_listed;
    GHashTable *old_ids, *announced; // Sets. The second holds ids and titles.
    double next_view, next_listing, next_counts, next_coverage;
};

static volatile sig_atomic_t stop_requested, pause_requested;

static void on_signal(int signal_number) {
    if (signal_number == SIGTSTP)
        pause_requested = true;
    else
        stop_requested = true;
}

static void catch_signals(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, inherited;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGTSTP, &action, NULL);
    sigaction(SIGHUP, NULL, &inherited);
    if (inherited.sa_handler != SIG_IGN) // As under nohup.
        sigaction(SIGHUP, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
}

static double seconds_running(const struct driver *driver) {
    return (double)(g_get_monotonic_time() - driver->started_at) / G_USEC_PER_SEC;
}

static GHashTable *ids_of(const GPtrArray *buckets) {
    GHashTable *ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < buckets->len; i++)
        g_hash_table_add(ids, g_strdup(((const bucket *)buckets->pdata[i])->entry.id));
    return ids;
}

static void list_buckets(struct driver *driver) {
    double before = seconds_running(driver);
    driver->changes_listed = driver->shared->finding_changes;
    g_ptr_array_unref(driver->buckets);
    driver->buckets = buckets_list(driver->shared->folder);
    double now = seconds_running(driver);
    driver->next_listing = now + fmax(1, 100 * (now - before));

    g_autofree char *time = format_duration(now);
    for (unsigned i = 0; i < driver->buckets->len && !driver->view.live && !driver->options->aim;
         i++) {
        const bucket *listed = driver->buckets->pdata[i];
        g_autofree char *title = bucket_title(listed);
        const enum novelty novelty = entry_novelty(&listed->entry);
        // What awaits reduction would be announced twice, under two titles.
        const bool is_due = !listed->pending || novelty == NOVELTY_NEW;
        if (is_due && g_hash_table_add(driver->announced, g_strdup(listed->entry.id)) &&
            g_hash_table_add(driver->announced, g_strdup(title)))
            view_note(&driver->view, "[%s] %s bucket %s: %s", time,
                      novelty == NOVELTY_UNASKED ? "new" : novelty_name(novelty), listed->entry.id,
                      title);
    }
}

static void measure_speed(struct driver *driver, double now) {
    uint64_t execs = driver->shared->tally.counters[COUNTER_EXECS];
    double interval = now - driver->speed_measured_at;
    double share = fmin(1, interval / fmin(now, SPEED_MEMORY_SECONDS));
    driver->speed += share * ((execs - driver->execs_then) / interval - driver->speed);
    driver->execs_then = execs;
    driver->speed_measured_at = now;
}

static void relay_notes(struct driver *driver) {
    for (char *note; (note = supervisor_take_note(&driver->supervisor)); g_free(note))
        view_note(&driver->view, "note: %s", note);
}

static struct tally *counts_of_this_run(const struct driver *driver) {
    struct tally *counts = g_new0(struct tally, 1);
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
        counts->counters[counter] =
            driver->shared->tally.counters[counter] - driver->starting_counters[counter];
    return counts;
}

static void show_aim(struct driver *driver, double now) {
    const struct campaign_aim *aim = driver->options->aim;
    g_autofree struct tally *counts = counts_of_this_run(driver);
    g_autofree char *line = aim->progress(aim->context, driver->shared, counts);
    view_show_line(&driver->view, now, line);
}

static void show(struct driver *driver, double now) {
    relay_notes(driver);
    if (now >= driver->next_listing && driver->changes_listed != driver->shared->finding_changes)
        list_buckets(driver);
    if (now < driver->next_view)
        return;
    driver->next_view = now + VIEW_SECONDS;
    measure_speed(driver, now);
    if (driver->options->aim)
        show_aim(driver, now);
    else
        view_show(&driver->view, &(struct progress){now, driver->budget, driver->speed,
                                                    driver->shared, driver->buckets});
}

// Not shared_charge, which would count the supervisor's time a second time.
static void charge_own_time(struct driver *driver) {
    clock_t used = clock();
    driver->shared->tally.microseconds[CPU_HARNESS] +=
        used - driver->charged; // POSIX: microseconds.
    driver->charged = used;
}

// Often at first, and less often as what a kill could lose matters less.
static bool save_if_due(struct driver *driver, double now, GError **error) {
    if (now < driver->next_counts)
        return true;
    driver->next_counts = now + CLAMP(now / 60, 1, 5);
    charge_own_time(driver);
    checkpoint_add_point(&driver->checkpoint, now, driver->buckets->len);
    if (!checkpoint_save_counts(&driver->checkpoint, now, driver->speed, error))
        return false;
    if (now < driver->next_coverage)
        return true;
    driver->next_coverage = now + CLAMP(now / 10, 1, 60);
    return checkpoint_save_coverage(&driver->checkpoint, error);
}

// Ctrl-Z. The supervisor is outside the terminal's reach, and is quick to start again.
static void pause_campaign(struct driver *driver) {
    pause_requested = false;
    supervisor_stop(&driver->supervisor);
    view_erase(&driver->view);
    gint64 paused_at = g_get_monotonic_time();
    raise(SIGSTOP);
    driver->started_at += g_get_monotonic_time() - paused_at;
}

static bool has_reduced_new_bucket(struct driver *driver) {
    if (driver->changes_listed != driver->shared->finding_changes)
        list_buckets(driver);
    for (unsigned i = 0; i < driver->buckets->len; i++) {
        const bucket *listed = driver->buckets->pdata[i];
        if (bucket_is_reduced(listed) && entry_novelty(&listed->entry) == NOVELTY_NEW)
            return true;
    }
    return false;
}

static bool fuzz(struct driver *driver, GError **error) {
    double closing = driver->budget - fmin(driver->budget * CLOSING_SHARE, LONGEST_CLOSING_SECONDS);
    while (!stop_requested) {
        double now = seconds_running(driver);
        if ((driver->options->seconds && now >= driver->budget) ||
            driver->shared->aim.idle_jobs >= driver->shared->jobs)
            break;
        if (driver->shared->fail_fast && has_reduced_new_bucket(driver))
            break;
        driver->shared->closing = driver->options->seconds && now >= closing;
        if (driver->options->seconds && !driver->options->aim &&
            now >= driver->budget * (1 - HURRY_SHARE))
            driver->shared->hurry_until =
                driver->started_at + (gint64)(driver->budget * G_USEC_PER_SEC);
        if (!supervisor_poll(&driver->supervisor, error) || !save_if_due(driver, now, error))
            return false;
        show(driver, now);
        poll(NULL, 0, driver->shared->fail_fast ? FAIL_FAST_TICK_MILLISECONDS : TICK_MILLISECONDS);
        if (pause_requested)
            pause_campaign(driver);
    }
    return true;
}

static bool make_shared_state(struct driver *driver, const json_t *description, GError **error) {
    const struct campaign_options *options = driver->options;
    struct supervisor *supervisor = &driver->supervisor;
    supervisor->probes = coverage_prepare(error);
    if (!supervisor->probes)
        return false;
    supervisor->afl.descriptors[1] = coverage_descriptor(supervisor->probes);
    struct shared_state *shared =
        shared_new(coverage_block_count(supervisor->probes), supervisor->afl.descriptors, error);
    if (!shared)
        return false;
    driver->shared = supervisor->shared = shared;
    g_autofree char *folder = g_canonicalize_filename(options->folder, NULL);
    g_autofree char *library = g_canonicalize_filename(llvm_loaded()->file, NULL);
    g_strlcpy(shared->folder, folder, sizeof shared->folder);
    g_strlcpy(shared->library, library, sizeof shared->library);
    unsigned own_families = families_from_json(json_object_get(description, "families"));
    shared->families = options->families ? options->families : own_families;
    if (!shared->families)
        shared->families = ALL_FAMILIES;
    shared->jobs = options->jobs;
    shared->triage_percent = options->triage_percent;
    shared->feedback = options->feedback;
    const struct llvm_library *baseline = baseline_library();
    if (baseline) {
        g_strlcpy(shared->baseline, baseline->file, sizeof shared->baseline);
        g_strlcpy(shared->baseline_version, baseline->version, sizeof shared->baseline_version);
        g_strlcpy(shared->baseline_build, baseline_build(), sizeof shared->baseline_build);
        shared->only_new = options->only_new;
        shared->fail_fast = options->fail_fast;
    }
    g_strlcpy(shared->passes, options->passes ? options->passes : "", sizeof shared->passes);
    return true;
}

static void announce(struct driver *driver, const json_t *description) {
    const struct shared_state *shared = driver->shared;
    const char *old_build = json_string_value(json_object_get(description, "build"));
    g_autofree char *llvm = llvm_label(llvm_loaded()->version, loaded_private_build());
    g_autoptr(GString) families = g_string_new(", families");
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        if (shared->families & FAMILY_BIT(family))
            g_string_append_printf(families, " %s", family_name(family));
    view_note(&driver->view, "%s %s: LLVM %s, %u %s, seed %" G_GUINT64_FORMAT "%s",
              old_build ? "Resuming" : "Starting", driver->options->folder, llvm, shared->jobs,
              shared->jobs == 1 ? "job" : "jobs", driver->options->seed,
              driver->options->aim ? "" : families->str);
    g_autofree char *baseline = baseline_library() ? baseline_label() : NULL;
    if (baseline)
        view_note(&driver->view, "The baseline is %s", baseline);
    if (is_another_llvm(description, driver->checkpoint.build))
        view_note(&driver->view, "note: this is another LLVM build, so the corpus may be measured "
                                 "anew; the findings are kept");
}

// For the workers' lanes. There may be more paths than afl-fuzz would pass on.
static bool list_seeds(struct driver *driver, GError **error) {
    g_autoptr(GString) paths = g_string_new(NULL);
    for (unsigned i = 0; driver->options->seeds && driver->options->seeds[i]; i++)
        g_string_append_len(paths, driver->options->seeds[i],
                            strlen(driver->options->seeds[i]) + 1);
    if (!paths->len)
        return true;
    char *list = driver->shared->seed_list;
    g_snprintf(list, PATH_MAX, "%s/seed-list", driver->supervisor.afl.scratch);
    return write_file(list, paths->str, paths->len, error);
}

// The time that this takes is not the run's.
static bool reask_baseline(struct driver *driver, GError **error) {
    const gint64 start = g_get_monotonic_time();
    const bool fine =
        buckets_reask(driver->shared->folder, REASK_FOR_EITHER_LLVM, &stop_requested, error);
    baseline_release();
    driver->started_at += g_get_monotonic_time() - start;
    return fine;
}

static bool prepare(struct driver *driver, GError **error) {
    const struct campaign_options *options = driver->options;
    const char *node = options->node ? options->node : DEFAULT_NODE;
    if (!afl_find(&driver->supervisor.afl, error) || !baseline_try(error))
        return false;
    g_autoptr(json_t) description = folder_take(options->folder, options->node != NULL, error);
    if (!description || !folder_take_node(options->folder, node, error) ||
        !make_shared_state(driver, description, error))
        return false;
    struct shared_state *shared = driver->shared;
    afl_claim_node(&driver->supervisor.afl, shared->folder, node, !options->node);
    if (!options->node)
        remove_unfinished_writes(shared->folder);
    if (!reserve_make(options->folder, error) || !list_seeds(driver, error) ||
        !checkpoint_open(&driver->checkpoint, shared, driver->supervisor.probes, node,
                         options->run_id, error) ||
        !campaign_name_builds(shared->folder, description, driver->checkpoint.build, error) ||
        !reask_baseline(driver, error))
        return false;
    measurements_prune(shared->folder);

    // Nodes, and a resumed run, must not repeat the cases that the same seed has made before.
    driver->execs_then = shared->tally.counters[COUNTER_EXECS];
    shared->seed = XXH3_64bits_withSeed(node, strlen(node), options->seed) + driver->execs_then;
    driver->supervisor.afl.rng.state = shared->seed;
    driver->supervisor.seeds = options->seeds;
    driver->budget = options->seconds ? options->seconds - driver->checkpoint.spent : 0;
    driver->buckets = buckets_list(shared->folder);
    driver->old_ids = ids_of(driver->buckets);
    driver->announced = ids_of(driver->buckets);

    announce(driver, description);
    describe_loaded_llvm(description, driver->checkpoint.build);
    describe_baseline(description);
    json_object_set_new(description, "families", families_to_json(shared->families));
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
        driver->starting_counters[counter] = shared->tally.counters[counter];
    return folder_set_description(shared->folder, description, error) &&
           (!options->aim ||
            options->aim->start(options->aim->context, shared, driver->supervisor.probes, error));
}

// Space is freed first, in case a full disk is why the campaign ends.
static bool shut_down(struct driver *driver, GError **error) {
    double now = seconds_running(driver);
    supervisor_stop(&driver->supervisor);
    relay_notes(driver);
    supervisor_clear(&driver->supervisor);
    reserve_release(driver->shared->folder);
    if (!driver->options->node)
        remove_unfinished_writes(driver->shared->folder);
    list_buckets(driver);
    view_erase(&driver->view);
    checkpoint_add_point(&driver->checkpoint, now, driver->buckets->len);
    return checkpoint_save_counts(&driver->checkpoint, now, 0, error) &&
           checkpoint_save_coverage(&driver->checkpoint, error);
}

static void conclude_aim(const struct driver *driver) {
    g_autofree struct tally *counts = counts_of_this_run(driver);
    driver->options->aim->conclude(driver->options->aim->context, driver->shared, counts);
}

static unsigned report(struct driver *driver) {
    g_autoptr(campaign_state) summary =
        campaign_summary(driver->shared->folder, SUMMARY_BRIEF, NULL);
    if (summary) {
        json_object_set_new(summary->json, "running", json_false());
        view_note(&driver->view, "%s", "");
        print_overview(driver->options->folder, summary, LIST_FOLDED);
    }
    if (baseline_library())
        return summary ? count_new(summary->buckets) : count_new(driver->buckets);
    unsigned new_buckets = 0;
    for (unsigned i = 0; i < driver->buckets->len; i++) {
        const bucket *listed = driver->buckets->pdata[i];
        new_buckets += !entry_is_among(&listed->entry, driver->old_ids) && !listed->flaky;
    }
    return new_buckets;
}

bool campaign_run(const struct campaign_options *options, unsigned *new_buckets, GError **error) {
    g_autofree struct driver *driver = g_new0(struct driver, 1);
    driver->options = options;
    driver->started_at = g_get_monotonic_time();
    driver->view = view_open();
    catch_signals();
    bool fine = prepare(driver, error);
    if (fine) {
        supervisor_init(&driver->supervisor);
        fine = fuzz(driver, error);
        fine = shut_down(driver, fine ? error : NULL) && fine;
        if (options->aim && fine)
            conclude_aim(driver);
        *new_buckets = options->aim ? 0 : report(driver);
        g_prefix_error(error, "the campaign cannot go on: ");
    }
    g_clear_pointer(&driver->buckets, g_ptr_array_unref);
    g_clear_pointer(&driver->old_ids, g_hash_table_unref);
    g_clear_pointer(&driver->announced, g_hash_table_unref);
    checkpoint_clear(&driver->checkpoint);
    afl_setup_clear(&driver->supervisor.afl);
    return fine;
}

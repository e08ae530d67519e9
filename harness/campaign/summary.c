#include "harness/campaign/summary.h"

#include "harness/campaign/coverage/components.h"
#include "harness/campaign/folder.h"
#include "harness/campaign/measurement.h"
#include "harness/campaign/node.h"
#include "harness/campaign/own_llvm.h"
#include "harness/triage/store/buckets.h"

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

static uint64_t count_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void add_counts(json_t *summary, const char *folder, json_t *nodes) {
    g_autofree struct tally *tally = g_new0(struct tally, 1);
    double recent_speed = 0;
    const char *name;
    json_t *state;
    json_object_foreach(nodes, name, state) {
        tally_add_json(tally, state);
        if (node_is_live(folder, name))
            recent_speed += json_number_value(json_object_get(state, "execs_per_second"));
    }
    const _Atomic uint64_t *used = tally->microseconds;
    double elapsed = nodes_clock(nodes), cpu = tally_cpu_microseconds(tally);
    json_object_update_new(
        summary, json_pack("{sf sf sf sf sf}", "elapsed_seconds", elapsed, "cpu_seconds",
                           cpu / G_USEC_PER_SEC, "execs_per_second",
                           ratio(tally->counters[COUNTER_EXECS], elapsed),
                           "recent_execs_per_second", recent_speed, "llvm_share",
                           ratio(used[CPU_OPTIMIZE] + used[CPU_CODEGEN], cpu - used[CPU_TRIAGE])));
    tally_to_json(tally, summary);
}

static void add_coverage(json_t *summary, const char *folder, const char *build, json_t *nodes,
                         enum summary_depth depth) {
    g_autoptr(measurement) measured = measurement_new();
    measurement_load(measured, folder, build);
    uint64_t blocks = bitmap_count(measured->reached, measured->block_count);
    // A running node saves its counts more often than its bitmap.
    const char *name;
    json_t *state;
    json_object_foreach(nodes, name, state) {
        if (g_strcmp0(json_string_value(json_object_get(state, "build")), build) == 0 &&
            node_is_live(folder, name))
            blocks = MAX(blocks, count_at(state, "blocks"));
    }
    json_object_set_new(summary, "blocks", json_integer(blocks));
    json_object_set_new(summary, "total_blocks", json_integer(measured->block_count));
    if (depth == SUMMARY_DETAILED) {
        g_autofree char *path = layout_path(folder, build);
        g_autoptr(json_t) layout = read_json(path, NULL);
        json_object_set_new(summary, "components",
                            layout_tally(layout, measured->reached, measured->block_count));
    }
}

static int by_time(const void *left, const void *right) {
    const struct history_point *a = left, *b = right;
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

// Cases add up over nodes. Their blocks and buckets overlap, so the best node stands for all.
static json_t *joint_history(const char *folder, json_t *nodes, struct history_point now) {
    g_autoptr(GArray) joint = g_array_new(false, false, sizeof(struct history_point));
    const char *name;
    json_t *state;
    json_object_foreach(nodes, name, state) {
        g_autoptr(GArray) history = history_read(folder, name);
        struct history_point *points = (struct history_point *)history->data;
        for (unsigned i = history->len; i-- > 1;)
            points[i].execs -= MIN(points[i].execs, points[i - 1].execs);
        g_array_append_vals(joint, points, history->len);
    }
    g_array_sort(joint, by_time);
    struct history_point *points = (struct history_point *)joint->data;
    for (unsigned i = 1; i < joint->len; i++) {
        points[i].execs += points[i - 1].execs;
        if (json_object_size(nodes) == 1)
            continue;
        points[i].blocks = MAX(points[i].blocks, points[i - 1].blocks);
        points[i].buckets = MAX(points[i].buckets, points[i - 1].buckets);
    }
    while (joint->len > 0 && points[joint->len - 1].seconds >= now.seconds)
        g_array_set_size(joint, joint->len - 1);
    g_array_append_val(joint, now);
    history_thin(joint);
    return history_to_json(joint);
}

static int by_novelty(const void *left, const void *right) {
    return (int)entry_novelty(&(*(bucket *const *)left)->entry) -
           (int)entry_novelty(&(*(bucket *const *)right)->entry);
}

// After a merge, or an interrupted change of baseline, some answers are those of another baseline.
static void order_by_novelty(GPtrArray *buckets, const json_t *baseline) {
    for (unsigned i = 0; i < buckets->len; i++) {
        struct baseline_answer *answer = &((bucket *)buckets->pdata[i])->entry.smallest.baseline;
        if (!baseline)
            *answer = (struct baseline_answer){.novelty = NOVELTY_UNASKED};
        else if (!g_str_equal(answer->baseline_build, text_at(baseline, "build")))
            *answer = answer_of(NOVELTY_UNDECIDED, VERDICT_AGREE,
                                "it has not been asked yet; diverge triage does that");
    }
    g_ptr_array_sort(buckets, by_novelty);
}

static void set_findings(campaign_state *state) {
    json_t *findings = json_array();
    for (unsigned i = 0; i < state->buckets->len; i++)
        json_array_append_new(findings, bucket_to_public_json(state->buckets->pdata[i]));
    json_object_set_new(state->json, "findings", findings);
}

void campaign_keep_reach(campaign_state *state, enum reach narrowest, bool keeps_unsure) {
    if (narrowest == REACH_OFF_PATH)
        return;
    gsize count;
    g_autofree bucket **all = (bucket **)g_ptr_array_steal(state->buckets, &count);
    for (gsize i = 0; i < count; i++) {
        if (all[i]->entry.smallest.reach <= narrowest || (keeps_unsure && !all[i]->minimal))
            g_ptr_array_add(state->buckets, all[i]);
        else
            bucket_free(all[i]);
    }
    set_findings(state);
    state->left_out = (unsigned)count - state->buckets->len;
}

static campaign_state *summarize(const char *folder, enum summary_depth depth, bool asks_baseline,
                                 GError **error) {
    g_autoptr(json_t) description = folder_describe(folder, error);
    if (!description)
        return NULL;
    const char *version = "", *build = "none";
    json_unpack(description, "{s?s s?s}", "llvm", &version, "build", &build);
    unsigned families = families_from_json(json_object_get(description, "families"));
    g_autoptr(json_t) nodes = nodes_read(folder);
    json_t *summary = json_pack("{si ss so sb si}", "format", CAMPAIGN_FORMAT, "llvm", version,
                                "families", families_to_json(families), "running",
                                folder_is_live(folder), "nodes", (int)json_object_size(nodes));
    add_counts(summary, folder, nodes);
    json_object_set_new(summary, "queue", json_integer(corpus_count(folder)));
    add_coverage(summary, folder, build, nodes, depth);
    const char *private_build = described_private_build(description);
    if (*private_build)
        json_object_set_new(summary, "private_build", json_string(private_build));
    campaign_state *state = g_new(campaign_state, 1);
    *state = (campaign_state){
        .json = summary,
        .buckets = asks_baseline ? buckets_list_on_baseline(folder) : buckets_list(folder),
        .llvm = llvm_label(version, private_build),
    };
    if (asks_baseline)
        describe_baseline(description);
    json_t *baseline = json_object_get(description, "baseline");
    if (baseline) {
        json_object_set(summary, "baseline", baseline);
        state->baseline =
            g_strdup_printf("LLVM %s at %s", text_at(baseline, "llvm"), text_at(baseline, "path"));
    }
    order_by_novelty(state->buckets, baseline);
    set_findings(state);

    if (depth == SUMMARY_BRIEF) {
        json_object_del(summary, "mutators");
        return state;
    }
    struct history_point now = {nodes_clock(nodes), count_at(summary, "execs"),
                                count_at(summary, "blocks"), state->buckets->len};
    json_object_set_new(summary, "history", joint_history(folder, nodes, now));
    return state;
}

campaign_state *campaign_summary(const char *folder, enum summary_depth depth, GError **error) {
    return summarize(folder, depth, false, error);
}

campaign_state *campaign_summary_on_baseline(const char *folder, enum summary_depth depth,
                                             GError **error) {
    return summarize(folder, depth, true, error);
}

void campaign_state_free(campaign_state *summary) {
    json_decref(summary->json);
    g_ptr_array_unref(summary->buckets);
    g_free(summary->llvm);
    g_free(summary->baseline);
    g_free(summary);
}

char *left_out_text(const campaign_state *state) {
    return state->left_out ? g_strdup_printf("--reach leaves out %u %s.", state->left_out,
                                             state->left_out == 1 ? "bucket" : "buckets")
                           : g_strdup("");
}

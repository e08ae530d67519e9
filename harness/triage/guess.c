#include "harness/triage/guess.h"

#include "harness/triage/entry.h"

#include <math.h>
#include <string.h>

bool is_setting(const json_t *feature) {
    return json_is_string(feature) && strchr(json_string_value(feature), ':');
}

// A bug in a pass explains only a case that runs that pass.
static bool may_run_pass(const json_t *bucket, const json_t *sample) {
    const char *pass = entry_text(bucket, "pass");
    const char *config = entry_text(sample, "config");
    return !g_str_equal(entry_text(bucket, "stage"), blamed_stage_name(BLAME_MIDDLE_END)) ||
           strstr(config, pass) || strstr(config, "<O") || g_str_has_suffix(pass, "-for-gc");
}

// Wrong code from the passes is no bug of the back end, nor the other way round.
static bool is_relative(const json_t *bucket, const json_t *sample) {
    const char *side = entry_text(sample, "side"), *stage = entry_text(bucket, "stage");
    return g_str_equal(entry_text(bucket, "signature"), entry_text(sample, "signature")) &&
           (!*side || g_str_equal(stage, side) ||
            g_str_equal(stage, blamed_stage_name(BLAME_UNKNOWN)));
}

// How exactly the sample meets the bucket's needs; negative if it does not.
static int fit(const json_t *bucket, const json_t *sample) {
    if (entry_flag(bucket, "unreproduced") || !is_relative(bucket, sample) ||
        set_count_outside(json_object_get(sample, "llvm"), json_object_get(bucket, "llvm")))
        return -1;
    if (entry_flag(bucket, "conclusive"))
        return 0;
    const json_t *key = json_object_get(bucket, "key");
    bool is_wrong_code = g_str_equal(entry_text(sample, "verdict"), "wrong-code");
    if ((json_array_size(key) || !is_wrong_code) && may_run_pass(bucket, sample) &&
        !set_count_outside(key, json_object_get(sample, "features")))
        return (int)(1 + json_array_size(key) +
                     4 * json_array_size(json_object_get(bucket, "telling")));
    // The optimizer may be what brings in the features that the bucket needs.
    return set_contains_name(json_object_get(bucket, "names"), entry_text(sample, "name")) ? 0 : -1;
}

json_t *guess_bucket(const json_t *buckets, const json_t *sample) {
    json_t *best = NULL;
    int best_fit = -1;
    for (size_t i = 0; i < json_array_size(buckets); i++) {
        int this_fit = fit(json_array_get(buckets, i), sample);
        if (this_fit > best_fit) {
            best = json_array_get(buckets, i);
            best_fit = this_fit;
        }
    }
    return best;
}

// The passes have far more bugs than any one feature leads to, and a program's conventions say
// nothing of them. What counts is whether a frequent bug lies in a pass that it runs.
static double novelty_in_passes(const json_t *buckets, const json_t *sample) {
    json_int_t most = 0;
    for (size_t i = 0; i < json_array_size(buckets); i++) {
        const json_t *bucket = json_array_get(buckets, i);
        if (is_relative(bucket, sample) && may_run_pass(bucket, sample))
            most = MAX(most, entry_count(bucket));
    }
    return 0.4 + 0.6 / sqrt(1 + (double)most);
}

// The rarest of its telling features decides. Most cases have some option that is new and harmless.
double guess_novelty(const json_t *buckets, const json_t *sample) {
    enum { OPTION_HANDICAP = 2 };
    if (g_str_equal(entry_text(sample, "side"), blamed_stage_name(BLAME_MIDDLE_END)))
        return novelty_in_passes(buckets, sample);
    const json_t *telling = json_object_get(sample, "telling");
    size_t features = json_array_size(telling);
    g_autofree unsigned *seen = g_new0(unsigned, features + 1);
    unsigned relatives = 0;
    for (size_t i = 0; i < json_array_size(buckets); i++) {
        const json_t *bucket = json_array_get(buckets, i);
        if (!is_relative(bucket, sample))
            continue;
        relatives++;
        for (size_t j = 0; j < features; j++)
            seen[j] += set_contains(json_object_get(bucket, "cleared"), json_array_get(telling, j));
        seen[features] += !json_array_size(json_object_get(bucket, "telling"));
    }
    unsigned rarest = features ? G_MAXUINT : seen[features];
    for (size_t j = 0; j < features; j++)
        rarest =
            MIN(rarest, seen[j] + (is_setting(json_array_get(telling, j)) ? OPTION_HANDICAP : 0));
    return relatives ? 0.8 / sqrt(1 + rarest) : 1;
}

// A key of common operations and options alone is met by many programs, whatever is wrong with
// them.
static bool is_vague(const json_t *bucket) {
    const json_t *telling = json_object_get(bucket, "telling");
    for (size_t i = 0; i < json_array_size(telling); i++) {
        if (!is_setting(json_array_get(telling, i)))
            return false;
    }
    return g_str_equal(entry_text(bucket, "verdict"), "wrong-code");
}

double guess_doubt(const json_t *bucket, const json_t *sample) {
    double right = (double)entry_number(bucket, "guesses_right");
    double wrong = (double)entry_number(bucket, "guesses_wrong");
    double doublings = log2(1 + (double)entry_count(bucket));
    if (entry_flag(bucket, "conclusive")) // Reducing another can only give a smaller reproducer.
        return right < MIN(doublings / 3, 2) ? 0.05 : 0;

    bool vague = is_vague(bucket);
    bool has_new_features =
        set_count_outside(json_object_get(sample, "telling"), json_object_get(bucket, "cleared"));
    double checks_due = (vague ? 4 + 3 * doublings : 1 + doublings) + 4 * wrong;
    if (right >= checks_due && !has_new_features)
        return 0;
    double prior = (vague ? 0.7 : 0.3) + (has_new_features ? 0.3 : 0);
    return (wrong + prior) / (right + wrong + 1);
}

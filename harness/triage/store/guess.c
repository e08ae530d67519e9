#include "harness/triage/store/guess.h"

#include <math.h>
#include <string.h>

bool is_setting(const char *feature) {
    return strchr(feature, ':');
}

// A bug in a pass explains only a case that runs that pass.
static bool may_run_pass(const bucket *filed, const sample *waiting) {
    const char *config = waiting->entry.smallest.config;
    return filed->stage != BLAME_MIDDLE_END || strstr(config, filed->pass) ||
           strstr(config, "<O") || g_str_has_suffix(filed->pass, "-for-gc");
}

// Wrong code from the passes is no bug of the back end, nor the other way round.
static bool may_be_same_bug(const bucket *filed, const sample *waiting) {
    return g_str_equal(filed->entry.smallest.signature, waiting->entry.smallest.signature) &&
           !filed->unreproduced && entry_novelty(&filed->entry) == entry_novelty(&waiting->entry) &&
           (!*waiting->side || filed->stage == BLAME_UNKNOWN ||
            g_str_equal(blamed_stage_name(filed->stage), waiting->side));
}

// A key of common operations and options alone is met by many programs, whatever is wrong with
// them.
static bool is_vague(const struct description *reduced) {
    if (is_violation(reduced))
        return true;
    for (unsigned i = 0; i < reduced->telling->len; i++) {
        if (!is_setting(reduced->telling->pdata[i]))
            return false;
    }
    return reduced->verdict == VERDICT_WRONG_CODE;
}

// How exactly the sample meets the bucket's needs; negative if it does not.
static int fit(const bucket *filed, const sample *waiting) {
    if (!may_be_same_bug(filed, waiting) || !entry_has_llvms_of(&filed->entry, &waiting->entry))
        return -1;
    if (filed->conclusive)
        return 0;
    if (filed->diagnosis.basis != CAUSE_BY_OUTLINE || is_vague(&filed->entry.smallest))
        return -1;
    const struct description *smallest = &waiting->entry.smallest;
    if (may_run_pass(filed, waiting) && !names_outside(filed->key, smallest->features))
        return (int)(1 + filed->key->len + 4 * filed->entry.smallest.telling->len);
    // The optimizer may be what brings in the features that the bucket needs.
    return names_contain(filed->names, waiting->name) ? 0 : -1;
}

bucket *guess_bucket(const GPtrArray *buckets, const sample *waiting) {
    bucket *best = NULL;
    int best_fit = -1;
    for (unsigned i = 0; i < buckets->len; i++) {
        int this_fit = fit(buckets->pdata[i], waiting);
        if (this_fit > best_fit) {
            best = buckets->pdata[i];
            best_fit = this_fit;
        }
    }
    return best;
}

// The passes have far more bugs than any one feature leads to, and a program's conventions say
// nothing of them. What counts is whether a frequent bug lies in a pass that it runs.
static double novelty_in_passes(const GPtrArray *buckets, const sample *waiting) {
    json_int_t most = 0;
    for (unsigned i = 0; i < buckets->len; i++) {
        const bucket *filed = buckets->pdata[i];
        if (may_be_same_bug(filed, waiting) && may_run_pass(filed, waiting))
            most = MAX(most, entry_count(&filed->entry));
    }
    return 0.4 + 0.6 / sqrt(1 + (double)most);
}

// The rarest of its telling features decides. Most cases have some option that is new and harmless.
double guess_novelty(const GPtrArray *buckets, const sample *waiting) {
    enum { OPTION_HANDICAP = 2 };
    if (g_str_equal(waiting->side, blamed_stage_name(BLAME_MIDDLE_END)))
        return novelty_in_passes(buckets, waiting);
    const GPtrArray *telling = waiting->entry.smallest.telling;
    g_autofree unsigned *seen = g_new0(unsigned, telling->len + 1);
    unsigned relatives = 0;
    for (unsigned i = 0; i < buckets->len; i++) {
        const bucket *filed = buckets->pdata[i];
        if (!may_be_same_bug(filed, waiting))
            continue;
        relatives++;
        for (unsigned j = 0; j < telling->len; j++)
            seen[j] += names_contain(filed->cleared, telling->pdata[j]);
        seen[telling->len] += !filed->entry.smallest.telling->len;
    }
    unsigned rarest = telling->len ? G_MAXUINT : seen[0];
    for (unsigned j = 0; j < telling->len; j++)
        rarest = MIN(rarest, seen[j] + (is_setting(telling->pdata[j]) ? OPTION_HANDICAP : 0));
    return relatives ? 0.8 / sqrt(1 + rarest) : 1;
}

double guess_uncertainty(const bucket *guessed, const sample *waiting) {
    double right = (double)guessed->guesses_right, wrong = (double)guessed->guesses_wrong;
    double doublings = log2(1 + (double)entry_count(&guessed->entry));
    if (guessed->conclusive) // Reducing another can only give a smaller reproducer.
        return right < MIN(doublings / 3, 2) ? 0.05 : 0;

    if (waiting->recognised)
        return 0.1;
    bool has_new_features = names_outside(waiting->entry.smallest.telling, guessed->cleared);
    double checks_due = 1 + doublings + 4 * wrong;
    if (right >= checks_due && !has_new_features)
        return 0;
    double prior = 0.3 + (has_new_features ? 0.3 : 0);
    return (wrong + prior) / (right + wrong + 1);
}

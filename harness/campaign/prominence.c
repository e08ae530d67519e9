#include "harness/campaign/prominence.h"

static bool was_found_on(const bucket *listed, const struct version_row *row) {
    if (*row->build)
        return names_contain(listed->entry.builds, row->build);
    for (unsigned i = 0; i < listed->entry.majors->len; i++) {
        if (g_array_index(listed->entry.majors, unsigned, i) == row->major)
            return true;
    }
    return false;
}

// A flaky case may have passed by luck. With a baseline, that alone says what is a regression.
static const struct version_row *last_right_version(const bucket *listed) {
    if (listed->flaky || entry_novelty(&listed->entry) != NOVELTY_UNASKED)
        return NULL;
    const struct version_row *right = NULL;
    for (unsigned i = 0; i < listed->versions->len; i++) {
        const struct version_row *row = &g_array_index(listed->versions, struct version_row, i);
        if (row->verdict == VERDICT_AGREE && !*row->build)
            right = row;
        else if (verdict_is_finding(row->verdict) && was_found_on(listed, row))
            return row->flaky ? NULL : right;
    }
    return NULL;
}

char *regression_text(const bucket *listed) {
    if (entry_novelty(&listed->entry) == NOVELTY_NEW)
        return g_strdup("right on the baseline");
    const struct version_row *right = last_right_version(listed);
    return right ? g_strdup_printf("right on %d", (int)right->major) : g_strdup("");
}

static bool is_wrong_code(const bucket *listed) {
    return listed->entry.smallest.verdict == VERDICT_WRONG_CODE;
}

enum group bucket_group(const bucket *listed) {
    const enum novelty novelty = entry_novelty(&listed->entry);
    if (novelty == NOVELTY_NEW || last_right_version(listed))
        return GROUP_REGRESSIONS;
    if (novelty >= NOVELTY_FIXED)
        return GROUP_NOT_NEW;
    if (!bucket_is_reduced(listed))
        return GROUP_UNREDUCED;
    const enum reach reach = listed->entry.smallest.reach;
    if (reach == REACH_FRONT_END)
        return is_wrong_code(listed) ? GROUP_FRONT_END_WRONG_CODE : GROUP_FRONT_END;
    return reach == REACH_SUPPORTED ? GROUP_SUPPORTED : GROUP_OFF_PATH;
}

const char *group_heading(enum group group) {
    static const char *const headings[GROUP_COUNT] = {
        [GROUP_REGRESSIONS] = "Regressions",
        [GROUP_FRONT_END_WRONG_CODE] = "Wrong code that a front end can hit",
        [GROUP_FRONT_END] = "Other failures that a front end can hit",
        [GROUP_SUPPORTED] = "On supported paths",
        [GROUP_OFF_PATH] = "Off the usual paths",
        [GROUP_UNREDUCED] = "Not reduced",
        [GROUP_NOT_NEW] = "Fixed, or in the baseline too",
    };
    return headings[group];
}

static int rank_of(const bucket *listed) {
    return 2 * (listed->pending ? REACH_COUNT : (int)listed->entry.smallest.reach) +
           !is_wrong_code(listed);
}

static int compare_buckets(const void *left, const void *right) {
    const bucket *first = *(bucket *const *)left, *second = *(bucket *const *)right;
    const int order = rank_of(first) - rank_of(second);
    return order ? order : strcmp(first->title, second->title);
}

GPtrArray *buckets_in_group(const GPtrArray *buckets, enum group group) {
    GPtrArray *members = g_ptr_array_new();
    for (unsigned i = 0; i < buckets->len; i++) {
        if (bucket_group(buckets->pdata[i]) == group)
            g_ptr_array_add(members, buckets->pdata[i]);
    }
    g_ptr_array_sort(members, compare_buckets);
    return members;
}

static char *without_controls(char *text) {
    for (char *letter = text; *letter; letter++)
        if (g_ascii_iscntrl(*letter))
            *letter = ' ';
    return text;
}

char *bucket_title(const bucket *listed) {
    return without_controls(g_strdup(listed->title));
}

char *first_culprit(const bucket *listed) {
    const char *name = listed->culprits->len ? listed->culprits->pdata[0] : "";
    const char *place = listed->culprit_places->len ? listed->culprit_places->pdata[0] : "";
    return without_controls(g_strconcat(name, *place ? " (" : NULL, place, ")", NULL));
}

char *bucket_line(const bucket *listed) {
    g_autoptr(GPtrArray) notes = names_new();
    g_autofree char *regression = regression_text(listed);
    if (*regression && !listed->pending)
        names_add(notes, reach_name(listed->entry.smallest.reach));
    if (*regression)
        names_add(notes, regression);
    if (listed->flaky)
        names_add(notes, "flaky");
    g_autofree char *culprit = first_culprit(listed);
    if (*culprit)
        g_ptr_array_add(notes, g_strconcat("likely in ", culprit, NULL));
    g_autofree char *joined = names_join(notes, ", ");
    return without_controls(g_strconcat(listed->title, *joined ? "  [" : NULL, joined, "]", NULL));
}

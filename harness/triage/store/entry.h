// The entries of the findings store. A bucket is one bug and its reduced reproducer. A sample is a
// group of similar findings that are not yet reduced. entry_json.c reads and writes them. No text
// or array in them is NULL, and a GPtrArray is a set (support/names.h).
#pragma once

#include "harness/triage/diagnosis.h"
#include "harness/triage/reproducer/version_table.h"
#include "harness/triage/triage.h"
#include "support/names.h"

// Findings are counted by the store that saw them, so that merging twice counts them once.
struct origin_count {
    char origin[BUCKET_ID_SIZE];
    json_int_t count;
};

// A case and its failure.
struct description {
    enum verdict verdict;
    char *signature;               // See signature_of.
    char *reason;                  // One line.
    char *config;                  // The text of a `; config:` line.
    GPtrArray *features, *telling; // See struct feature_sets.
    GPtrArray *families;
    json_int_t instructions;
    enum reach reach; // Before reduction, that of the whole case: its bug may have a wider one.
    struct baseline_answer baseline;
};

// What buckets and samples share. It is the first member of both.
struct entry {
    char *id;
    GPtrArray *aliases;    // Every id that was ever listed stays an id or an alias.
    GArray *counts;        // struct origin_count.
    json_int_t first_seen; // Seconds since 1970.
    GArray *majors;        // unsigned: the major versions of LLVM on which it was found.
    GPtrArray *builds;     // The llvm_build of each such LLVM; none in an older diverge's entry.
    struct description smallest;
};

// Findings that have not been reduced, and the smallest case among them.
typedef struct sample {
    struct entry entry;
    char *name;               // Of its files.
    char *side;               // For wrong code, the blamed_stage_name that is known so far, if any.
    char *guess;              // The id of the bucket that seems to explain it.
    bool recognised;          // That bucket's cures also cure it, so the guess is nearly sure.
    json_int_t compared_with; // How many buckets could have recognised it when it was last tried.
    bool listed;              // Users may have seen its id.
    bool merged;              // It came from another campaign.
    json_int_t attempts;      // Reductions that began.
    json_int_t rounds;        // Those that ran out of time.
    char *progress;           // For a hang, the text that they reached.
    char *original;           // For the rest, the text that they started from.
    GPtrArray *not_on;        // Other builds, on which it did not fail in the same way.
} sample;

// How a program ran. Both are empty but for wrong code that shows in what it does.
struct run_summary {
    char *output, *ending; // "exit status 0"
};

typedef struct bucket {
    struct entry entry;
    char *title;
    char *cause; // See struct finding; empty where it is the id.
    bool flaky;
    bool conclusive;   // See signature_is_conclusive.
    bool unreproduced; // It never failed again, and has only its case.
    bool pending;      // Only from buckets_list: it stands for the samples of one signature.
    char *path;        // Only from buckets_list: its case, relative to the campaign.

    // Only from recognise_known: a reproducer's path or a bucket's id, or empty.
    char *known_as, *nearest_known;
    bool is_fixed; // It was found on another build, and this LLVM gets it right.

    // Of the reproducer, where bucket_is_reduced.
    enum blamed_stage stage;
    char *pass;
    bool minimal;
    GPtrArray *key, *steering; // See struct feature_sets.
    struct run_summary expected, actual;
    char *example;    // A violation's counterexample_text; else empty.
    GArray *versions; // A version_table.
    enum script_answer stock;
    GPtrArray *culprits, *culprit_places; // As in struct finding.
    struct diagnosis diagnosis;

    // What its samples have taught.
    GPtrArray *cleared;  // Their telling features.
    GPtrArray *names;    // The names of the latest.
    GPtrArray *absorbed; // The ids of those that were merged in.
    json_int_t guesses_right, guesses_wrong;
} bucket;

static inline bool bucket_is_reduced(const bucket *filed) {
    return !filed->unreproduced && !filed->pending;
}

// Empty ones.
sample *sample_new(void);
bucket *bucket_new(void);

// These take NULL too.
void sample_free(sample *waiting);
void bucket_free(bucket *filed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sample, sample_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bucket, bucket_free)

// Empty arrays that own their elements.
GPtrArray *samples_new(void);
GPtrArray *buckets_new(void);

sample *sample_from_json(const json_t *object, GError **error);
bucket *bucket_from_json(const json_t *object, GError **error);
json_t *sample_to_json(const sample *waiting);
json_t *bucket_to_json(const bucket *filed);

// As in known.json: only what guessing and steering need.
bucket *bucket_from_known_json(const json_t *object);
json_t *bucket_to_known_json(const bucket *filed);

// As `diverge status --json` prints a bucket from buckets_list.
json_t *bucket_to_public_json(const bucket *listed);

sample *sample_copy(const sample *waiting);
bucket *bucket_copy(const bucket *filed);
void description_copy(struct description *description, const struct description *from);

// Gives `filed` the description of the reproducer in `from`.
void bucket_take_reproducer(bucket *filed, const bucket *from);

// Leaves the baseline's answer as it is.
void describe_case(struct description *description, GBytes *source, const check_result *result);

// The reach that its verdict and features give.
enum reach described_reach(const struct description *description);

// Whether the failure is a violation of refinement.
bool is_violation(const struct description *description);

// Entries that differ in this never share findings, so that an old bug cannot hide a new one.
static inline enum novelty entry_novelty(const struct entry *entry) {
    return entry->smallest.baseline.novelty;
}

// Its signature and novelty: what the pending findings that are listed as one have in common.
char *entry_kind(const struct entry *entry);

json_int_t entry_count(const struct entry *entry);
void entry_count_one(struct entry *entry, const char *origin);

// Whether `id` is the entry's id or one of its aliases.
bool entry_answers_to(const struct entry *entry, const char *id);
bool entry_is_among(const struct entry *entry, GHashTable *ids);  // A set of strings.
bucket *bucket_with_id(const GPtrArray *buckets, const char *id); // Borrowed; may be NULL.

void entry_add_alias(struct entry *entry, const char *id);

// The LLVM on which something was found.
struct found_on {
    unsigned major;
    const char *build;
};

struct found_on on_loaded_llvm(void);
void entry_add_llvm(struct entry *entry, struct found_on llvm);

// Whether `entry` was found on every LLVM on which `other` was.
bool entry_has_llvms_of(const struct entry *entry, const struct entry *other);

// Gives that build to an entry of that version that names none. Returns whether it did.
bool entry_assume_llvm(struct entry *entry, struct found_on llvm);

enum joining {
    JOIN_OTHER_FINDINGS, // Counts add up.
    JOIN_SAME_FINDINGS,  // Two records of the same findings: the higher count is the newer.
};

// Takes over the counts, aliases, LLVMs and date of `other`, but not its id.
void entry_join(struct entry *entry, const struct entry *other, enum joining joining);

// The coverage of the corpus on one LLVM build, and each case's cost, as saved in coverage/BUILD/.
// With it a resumed campaign need not run every case again.
#pragma once

#include "harness/campaign/coverage/bitmap.h"
#include "support/files.h"

#include <stdint.h>

enum { ORDINARY_NOVELTY = 16 };

// It is written to disk in this layout, little-endian.
struct measured_case {
    uint64_t hash;
    uint32_t size; // Bytes in the corpus; 0 for a seed that was tried and not kept.
    // How many new blocks it reached, scaled so that the usual number at that time is
    // ORDINARY_NOVELTY.
    uint16_t novelty;
    uint8_t milliseconds; // Saturates.
    uint8_t is_parent;    // It agreed, and is cheap enough to mutate.
};

typedef struct measurement {
    uint32_t block_count;
    uint8_t *reached; // A bit for each block.
    uint8_t *claimed; // Those that a parent (a corpus case that may be mutated) reaches.
    GArray *cases;    // struct measured_case.
} measurement;

// How many mutants a parent deserves, where an ordinary one deserves 1.
double parent_worth(const struct measured_case *parent);

measurement *measurement_new(void);
void measurement_free(measurement *measured);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(measurement, measurement_free)

// Adds every node's record for that build. A damaged one is passed over: it can be measured again.
void measurement_load(measurement *measured, const char *folder, const char *build);

// `writer` names the record, which replaces that writer's last one.
bool measurement_save(const measurement *measured, const char *folder, const char *build,
                      const char *writer, GError **error);

// The build's component_layout (coverage/components.h).
char *layout_path(const char *folder, const char *build);

// Forgets all but the few builds that were used last.
void measurements_prune(const char *folder);

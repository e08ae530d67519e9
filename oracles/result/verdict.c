#include "oracles/result/verdict.h"

#include <string.h>

static const struct {
    const char *name;
    enum verdict_kind kind;
} verdicts[] = {
#define X(id, name, kind) {name, kind},
    VERDICTS(X)
#undef X
};

const char *verdict_name(enum verdict verdict) {
    return verdicts[verdict].name;
}

enum verdict_kind verdict_kind(enum verdict verdict) {
    return verdicts[verdict].kind;
}

bool verdict_from_name(const char *name, enum verdict *verdict) {
    for (enum verdict candidate = 0; candidate < VERDICT_COUNT; candidate++) {
        if (strcmp(verdicts[candidate].name, name) == 0) {
            *verdict = candidate;
            return true;
        }
    }
    return false;
}

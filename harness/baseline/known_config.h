// A patch or a plugin may add passes and options, which the baseline then has to do without.
#pragma once

#include "ir/case/config.h"

// Takes out each pass, pass parameter and option that the loaded LLVM refuses. Returns their names,
// with commas between them; empty where there are none.
char *leave_out_unknown(struct config *config);

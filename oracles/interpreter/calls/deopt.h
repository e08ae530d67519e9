// Guards, deoptimization and stack map records. The continuation that a whole program deoptimizes
// to logs the deopt state and ends the program, which is one of the things that LangRef allows it.
#pragma once

#include "oracles/interpreter/machine/machine.h"

// The first two ops after a guard are the call that it makes when it fails.
op_handler op_guard, op_widenable_condition, op_check_deoptimizing;

// These are the bodies of calls into the runtime. The op's number is the first argument to log.
op_handler op_deoptimize, op_record;

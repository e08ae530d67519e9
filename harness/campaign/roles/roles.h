// The processes that a campaign starts as `diverge internal NAME`. Each returns an exit status.
#pragma once

// afl-fuzz's target: checks cases, records findings and keeps what reaches new blocks.
int worker_main(int argc, char **argv);

// Makes the next case, for the plug-in in afl-fuzz.
int producer_main(int argc, char **argv);

// Brings in seeds (its arguments are the user's), unmeasured corpus files and csmith programs.
int seed_loader_main(int argc, char **argv);

// Reduces and buckets findings, within its share of the CPU.
int triager_main(int argc, char **argv);

// Runs nothing but the fast lane, around the tests of a patch. Its argument is its job's number.
int aimed_lane_main(int argc, char **argv);

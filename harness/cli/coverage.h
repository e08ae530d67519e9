#pragma once

// `diverge internal coverage PATH...`: the blocks of libLLVM that any IR reaches.
int command_coverage(int argc, char **argv);

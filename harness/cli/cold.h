#pragma once

// diverge internal cold: lists the source files and functions that a campaign has not reached.
int command_cold(int argc, char **argv);

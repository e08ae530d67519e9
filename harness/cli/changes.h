#pragma once

// diverge internal changes: lists the functions and tables that differ between two builds.
int command_changes(int argc, char **argv);

#pragma once

// diverge internal lane: runs the fast lane alone on some IR files, and prints its counts.
int command_lane(int argc, char **argv);

#pragma once

// diverge internal lane
int command_lane(int argc, char **argv);

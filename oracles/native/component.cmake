# These leave signal handlers for good, where ASan would read /proc, which the sandbox forbids.
set_source_files_properties(oracles/check/crash_handler.c oracles/native/execute.c
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize=address)

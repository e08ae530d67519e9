# These leave signal handlers for good, where ASan would read /proc, which the sandbox forbids.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/watch.c ${CMAKE_CURRENT_LIST_DIR}/execute.c
                            PROPERTIES COMPILE_OPTIONS -fno-sanitize=address)

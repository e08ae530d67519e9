configure_file(${CMAKE_CURRENT_LIST_DIR}/page.css share/diverge/page.css COPYONLY)

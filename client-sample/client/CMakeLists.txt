add_subdirectory(core)
add_subdirectory(shell)
add_subdirectory(c-api)

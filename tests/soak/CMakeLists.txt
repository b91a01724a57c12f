# Built with the tests so that it keeps up with the game, but run only by `./dev soak`.
add_executable(karst_soak soak.c)
target_link_libraries(karst_soak PRIVATE karst_app test_support)

# What a release wrote and documented keeps working. See README.md.
add_executable(world_probe world_probe.c)
target_link_libraries(world_probe PRIVATE karst_static)

function(add_release_test name script)
  add_test(NAME release_${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
  set_tests_properties(release_${name} PROPERTIES
    ENVIRONMENT KARST=$<TARGET_FILE:karst_program> LABELS release TIMEOUT 300)
endfunction()

file(GLOB worlds 0.1/worlds/*.karst)
foreach(world IN LISTS worlds)
  cmake_path(GET world STEM name)
  add_release_test(world_${name} worlds_test.sh ${name})
endforeach()

add_release_test(frozen frozen_test.sh)
add_release_test(commands commands_test.sh)
add_release_test(capacity capacity_test.sh)
if(KARST_INSTALL)
  add_release_test(library library_test.sh)
endif()

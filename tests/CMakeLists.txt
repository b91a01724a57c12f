pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC karst_internal PkgConfig::CMOCKA)

add_subdirectory(fuzz)
if(KARST_APP)
  add_library(network_support STATIC network/simulated_network.c network/fixture.c)
  target_link_libraries(network_support PUBLIC karst_server karst_remote karst_client
    $<COMPILE_ONLY:test_support>) # so that the library comes last in the link order
  add_subdirectory(release)
  add_subdirectory(soak)
endif()

# Each DIRECTORY/NAME_test.c or .sh is the test DIRECTORY_NAME, labelled DIRECTORY.
#   engine   one part of the library          world    the library through karst.h, with threads
#   app      one part of the program          program  the built program, as a user runs it
#   network  a server and its clients, on a simulated network
file(GLOB files CONFIGURE_DEPENDS engine/*_test.c world/*_test.c)
if(KARST_APP)
  file(GLOB app_files CONFIGURE_DEPENDS app/*_test.c network/*_test.c program/*_test.sh)
endif()
foreach(file IN LISTS files app_files)
  string(REGEX MATCH "([a-z]+)/([a-z_]+)_test\\.(c|sh)$" matched ${file})
  set(directory ${CMAKE_MATCH_1})
  set(name ${directory}_${CMAKE_MATCH_2})
  if(directory STREQUAL program)
    add_test(NAME ${name} COMMAND bash ${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT KARST=$<TARGET_FILE:karst_program>)
  else()
    add_executable(${name} ${file})
    if(name STREQUAL app_sim) # fails to link if any of the simulation needs SDL or OpenGL
      target_link_libraries(${name} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,karst_sim>)
    elseif(name MATCHES "^app_(access|websocket)$")
      target_link_libraries(${name} PRIVATE karst_server)
    elseif(name STREQUAL app_replay)
      target_link_libraries(${name} PRIVATE karst_client)
    elseif(name MATCHES "^(app_forms|app_sandbox_game|network_mods)$")
      target_link_libraries(${name} PRIVATE karst_app network_support)
    elseif(directory STREQUAL network)
      target_link_libraries(${name} PRIVATE network_support)
    elseif(directory STREQUAL app)
      target_link_libraries(${name} PRIVATE karst_app)
    endif()
    target_link_libraries(${name} PRIVATE test_support)
    target_compile_definitions(${name} PRIVATE KARST_ROOT="${PROJECT_SOURCE_DIR}")
    add_test(NAME ${name} COMMAND ${name})
  endif()
  set_tests_properties(${name} PROPERTIES LABELS ${directory} TIMEOUT 300)
endforeach()

# These tests count the library's calls to the C allocator.
target_link_options(world_hosting PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)
target_link_options(world_streaming PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)

# A sanitizer cannot start under a cap on address space.
if(KARST_APP AND KARST_SANITIZE)
  set_tests_properties(program_limits PROPERTIES DISABLED true)
endif()

if(KARST_APP)
  target_link_options(app_command_runner PRIVATE LINKER:--wrap=gl_window_present)
endif()

target_link_options(world_memory PRIVATE
  LINKER:--wrap=pool_allocate,--wrap=pool_resize,--wrap=heap_reallocate)

# The package is installed from this build, and used as a host would use it.
if(KARST_APP AND KARST_INSTALL)
  foreach(name library program)
    add_test(NAME package_${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package/${name}_test.sh)
    set_tests_properties(package_${name} PROPERTIES
      ENVIRONMENT KARST=$<TARGET_FILE:karst_program> LABELS package TIMEOUT 300)
  endforeach()
  # Never built here: it tells clang-tidy how to read them.
  file(GLOB examples CONFIGURE_DEPENDS ../examples/*.c)
  add_library(examples OBJECT EXCLUDE_FROM_ALL ${examples})
  target_link_libraries(examples PRIVATE karst_app)
endif()

# For comparing this build with one by another compiler, or for another processor.
add_executable(checksums EXCLUDE_FROM_ALL package/checksums.c)
target_link_libraries(checksums PRIVATE karst_static)

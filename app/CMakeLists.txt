pkg_check_modules(APP_LIBRARIES REQUIRED IMPORTED_TARGET
  sdl2 SDL2_ttf fontconfig epoxy cglm libcjson libxxhash)
pkg_check_modules(NET_LIBRARIES REQUIRED IMPORTED_TARGET libwebsockets libsodium openssl sqlite3)
pkg_check_modules(SHARED_LIBRARIES REQUIRED IMPORTED_TARGET lua5.4 spng libcbor)

# These parts depend on neither SDL nor OpenGL. No part links libkarst itself, so that tests can
# link them with karst_internal.
foreach(part common sim client net server remote)
  file(GLOB sources CONFIGURE_DEPENDS ${part}/*.c)
  add_library(karst_${part} STATIC ${sources})
  target_compile_options(karst_${part} PRIVATE ${KARST_STRICT_WARNINGS})
endforeach()

# The program's own copy of the code that it shares with the library, and the platform code that it
# alone may use.
file(GLOB sources CONFIGURE_DEPENDS ../src/shared/*.c ../src/platform/posix/*.c
  ../src/platform/program/posix/*.c)
target_sources(karst_common PRIVATE ${sources})
target_include_directories(karst_common PUBLIC . ../include ../src)
target_link_libraries(karst_common PUBLIC PkgConfig::SHARED_LIBRARIES Threads::Threads m)
target_link_libraries(karst_sim PUBLIC karst_common)
target_link_libraries(karst_net PUBLIC karst_sim PkgConfig::NET_LIBRARIES)
target_link_libraries(karst_server PUBLIC karst_net)
target_link_libraries(karst_remote PUBLIC karst_net)
target_link_libraries(karst_client PUBLIC karst_sim)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/app/(common|sim|client|net|server|remote)/[^/]+$")
add_library(karst_app STATIC ${sources})
target_compile_definitions(karst_app PUBLIC SDL_DISABLE_IMMINTRIN_H) # unused, and slow to parse
target_compile_options(karst_app PRIVATE ${KARST_STRICT_WARNINGS})
target_link_libraries(karst_app PUBLIC karst_remote karst_client karst_server PkgConfig::APP_LIBRARIES)
karst_embed(karst_app shader_file ${CMAKE_CURRENT_SOURCE_DIR}/render/shaders)
karst_embed(karst_app kernel_file ${CMAKE_CURRENT_SOURCE_DIR}/compute/kernels)
karst_embed(karst_app built_in_mod_file ${PROJECT_SOURCE_DIR}/content/mods)
karst_embed(karst_app mod_prelude_file ${CMAKE_CURRENT_SOURCE_DIR}/mods
  ${CMAKE_CURRENT_SOURCE_DIR}/mods/prelude.lua)

add_executable(karst_program main.c)
target_compile_options(karst_program PRIVATE ${KARST_STRICT_WARNINGS})
target_link_libraries(karst_program PRIVATE karst_app karst_static)
set_target_properties(karst_program PROPERTIES
  OUTPUT_NAME karst RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# It uses no object of karst_app that needs SDL or OpenGL, so the linker drops those libraries.
add_executable(karst_server_program server_main.c)
target_compile_options(karst_server_program PRIVATE ${KARST_STRICT_WARNINGS})
target_link_options(karst_server_program PRIVATE LINKER:--as-needed)
target_link_libraries(karst_server_program PRIVATE karst_app karst_static)
set_target_properties(karst_server_program PROPERTIES
  OUTPUT_NAME karst-server RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

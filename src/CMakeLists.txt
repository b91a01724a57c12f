pkg_check_modules(ENGINE_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL
  sqlite3 libzstd lua5.4 spng libcjson libcbor libxxhash zlib)

pkg_check_modules(LIBPQ REQUIRED libpq>=14) # only its header: it is loaded at run time
pkg_check_modules(MESH_LIBRARIES REQUIRED assimp>=5.2 assimp<6 libturbojpeg>=2.1) # likewise
pkg_check_modules(LIBTIFF REQUIRED libtiff-4>=4.5) # likewise

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/src/platform/program/[a-z]+/[^/]+$") # process-wide state
add_library(karst_objects OBJECT ${sources})
file(GLOB_RECURSE content CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/content/*)
list(FILTER content EXCLUDE REGEX "/content/(annotations|mods)/") # these belong to the program
karst_embed(karst_objects built_in_file ${PROJECT_SOURCE_DIR}/content ${content})
karst_embed(karst_objects rule_file ${CMAKE_CURRENT_SOURCE_DIR}/rules)
set_source_files_properties(store/postgres/connection.c PROPERTIES
  INCLUDE_DIRECTORIES "${LIBPQ_INCLUDE_DIRS}")
set_source_files_properties(formats/import/height_map_tiff.c PROPERTIES
  INCLUDE_DIRECTORIES "${LIBTIFF_INCLUDE_DIRS}")
target_include_directories(karst_objects SYSTEM PRIVATE ${MESH_LIBRARIES_INCLUDE_DIRS})
set(targets karst_objects)

# Each kernel is compiled a second time for AVX2; base/dispatch.h chooses at run time.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(FILTER sources INCLUDE REGEX "_kernel\\.c$")
  add_library(karst_avx2 OBJECT ${sources})
  target_compile_options(karst_avx2 PRIVATE -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
  target_compile_definitions(karst_avx2 PRIVATE KARST_AVX2_KERNELS)
  list(APPEND targets karst_avx2)
endif()

foreach(target IN LISTS targets)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE . ../include)
  # A host's link-time optimisation would leave no names for objcopy to hide.
  target_compile_options(${target} PRIVATE ${KARST_STRICT_WARNINGS} -fno-semantic-interposition -fno-lto)
  target_link_libraries(${target} PRIVATE PkgConfig::ENGINE_LIBRARIES Threads::Threads)
  list(APPEND objects $<TARGET_OBJECTS:${target}>)
endforeach()

# The snapshot of the built-in pack: see pack/built_in_pack.h.
set(snapshot ${CMAKE_CURRENT_BINARY_DIR}/snapshot)
file(MAKE_DIRECTORY ${snapshot})
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  set(snapshot_files)
else()
  add_executable(compile_content ../tools/compile_content.c ${objects})
  target_include_directories(compile_content PRIVATE . ../include)
  target_compile_options(compile_content PRIVATE ${KARST_STRICT_WARNINGS})
  target_link_libraries(compile_content PRIVATE PkgConfig::ENGINE_LIBRARIES Threads::Threads m)
  set(snapshot_files ${snapshot}/pack ${snapshot}/presets ${snapshot}/names ${snapshot}/baseline)
  set(games ${PROJECT_SOURCE_DIR}/content/mods)
  file(GLOB_RECURSE game_files CONFIGURE_DEPENDS ${games}/*)
  add_custom_command(OUTPUT ${snapshot_files}
    COMMAND compile_content ${snapshot} ${games}/sandbox ${games}/survival
    DEPENDS compile_content ${game_files} VERBATIM)
endif()
add_library(karst_snapshot OBJECT)
karst_embed(karst_snapshot snapshot_file ${snapshot} ${snapshot_files})
set_target_properties(karst_snapshot PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(karst_snapshot PRIVATE -fno-lto)
list(APPEND targets karst_snapshot)
list(APPEND objects $<TARGET_OBJECTS:karst_snapshot>)

# All three libraries are made of those objects. Tests and benchmarks see every name in this one.
add_library(karst_internal STATIC EXCLUDE_FROM_ALL ${objects})
target_include_directories(karst_internal INTERFACE . ../include)
target_link_libraries(karst_internal INTERFACE PkgConfig::ENGINE_LIBRARIES Threads::Threads m)

add_library(karst_shared SHARED ${objects})
target_link_libraries(karst_shared PRIVATE PkgConfig::ENGINE_LIBRARIES Threads::Threads m)
target_link_options(karst_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(karst_shared PROPERTIES EXPORT_NAME karst
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(karst::karst ALIAS karst_shared)

# An archive cannot hide the names that its members share, so they are first linked into one.
add_custom_command(OUTPUT karst.o
  COMMAND ${CMAKE_LINKER} -r -o karst.o ${objects}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=karst_* karst.o
  DEPENDS ${targets} ${objects}
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(karst_static STATIC karst.o)
target_link_libraries(karst_static INTERFACE ${ENGINE_LIBRARIES_LDFLAGS} -pthread m)
set_target_properties(karst_static PROPERTIES EXPORT_NAME static LINKER_LANGUAGE C)
add_library(karst::static ALIAS karst_static)

foreach(target karst_shared karst_static)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME karst)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endforeach()

# Under the thread sanitizer these take most of the time, and they share nothing that changes.
if(KARST_SANITIZE STREQUAL thread)
  file(GLOB private_work terrain/*_kernel.c pack/*.c sandbox/*.c)
  set_source_files_properties(${private_work} PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()

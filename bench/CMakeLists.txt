# Each NAME_bench.c defines `bool NAME_bench(void)`, and is run by `karst_bench NAME`.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  if(source MATCHES "/([a-z]+)_bench\\.c$")
    string(APPEND benchmarks "BENCHMARK(${CMAKE_MATCH_1})")
  endif()
endforeach()
file(CONFIGURE OUTPUT benchmarks.h CONTENT "#define BENCHMARKS ${benchmarks}\n")

add_executable(karst_bench ${sources})
target_include_directories(karst_bench PRIVATE . ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(karst_bench PRIVATE
  KARST_BENCH_DIRECTORY="${CMAKE_CURRENT_SOURCE_DIR}" KARST_PROGRAM="$<TARGET_FILE:karst_program>"
  KARST_SERVER_PROGRAM="$<TARGET_FILE:karst_server_program>"
  KARST_COMPILER="$<IF:$<C_COMPILER_ID:GNU>,gcc,${CMAKE_C_COMPILER_ID}> ${CMAKE_C_COMPILER_VERSION}")
add_dependencies(karst_bench karst_program karst_server_program)
# The whole archive, since the parts that karst_app links follow it in the link order.
target_link_libraries(karst_bench PRIVATE karst_app "$<LINK_LIBRARY:WHOLE_ARCHIVE,karst_internal>")
target_link_options(karst_bench PRIVATE LINKER:--wrap=gl_window_present) # see stalls_bench.c

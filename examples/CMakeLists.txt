# A standalone project, built against the installed package:
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples
cmake_minimum_required(VERSION 3.21)
project(karst_examples LANGUAGES C)

find_package(karst 0.1 REQUIRED)
foreach(name cube density replica two_viewers)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE karst::karst m)
endforeach()

option(WITH_VIEWER "Build the viewer, the one example that needs SDL2 and libepoxy" ON)
if(WITH_VIEWER)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(WINDOW REQUIRED IMPORTED_TARGET sdl2 epoxy)
  add_executable(viewer viewer.c)
  target_link_libraries(viewer PRIVATE karst::karst PkgConfig::WINDOW m)
endif()

# Install rules, and the CPack packages built from them.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS karst_shared karst_static EXPORT karst INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../include/ TYPE INCLUDE)
install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
install(DIRECTORY ../docs ../examples TYPE DOC PATTERN build EXCLUDE PATTERN *.sh EXCLUDE)
install(DIRECTORY ../content TYPE DOC REGEX "/content/(annotations|sounds|tiles)$" EXCLUDE)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
list(APPEND pages README.md CHANGELOG.md)
file(RELATIVE_PATH docs_to_include ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(relink_docs.cmake.in relink_docs.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/relink_docs.cmake)

set(cmake_directory ${CMAKE_INSTALL_LIBDIR}/cmake/karst)
install(EXPORT karst NAMESPACE karst:: FILE karst-config.cmake DESTINATION ${cmake_directory})
# Source written for an earlier release still compiles, so a request for that version is accepted.
write_basic_package_version_file(karst-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/karst-config-version.cmake DESTINATION ${cmake_directory})

# karst.pc uses paths relative to itself, so that the tarball is relocatable.
file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN ENGINE_LIBRARIES_STATIC_LDFLAGS " " private_libraries)
configure_file(karst.pc.in karst.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/karst.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(KARST_APP)
  install(TARGETS karst_program karst_server_program)
  install(FILES karst-server.service DESTINATION lib/systemd/system)
  install(DIRECTORY ../content/annotations DESTINATION ${data}/karst)
  install(FILES karst.desktop DESTINATION ${data}/applications)
  install(FILES karst.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
  install(FILES karst.xml DESTINATION ${data}/mime/packages)

  # The manual page and the completions are generated from the program's command table.
  add_executable(karst_describe describe.c)
  file(GLOB presets RELATIVE ${PROJECT_SOURCE_DIR}/content/terrains ../content/terrains/*.lua)
  list(TRANSFORM presets REPLACE "\\.lua$" "")
  list(JOIN presets "|" presets)
  target_compile_definitions(karst_describe PRIVATE TERRAIN_PRESETS="${presets}")
  target_compile_options(karst_describe PRIVATE ${KARST_STRICT_WARNINGS})
  target_link_libraries(karst_describe PRIVATE karst_app karst_static)
  add_custom_command(OUTPUT karst.1.gz karst.bash karst.fish _karst
    COMMAND karst_describe manual < ${CMAKE_CURRENT_SOURCE_DIR}/karst.1.in > karst.1
    COMMAND gzip -9nf karst.1
    COMMAND karst_describe bash < ${CMAKE_CURRENT_SOURCE_DIR}/karst.bash.in > karst.bash
    COMMAND karst_describe fish > karst.fish
    COMMAND karst_describe zsh > _karst
    DEPENDS karst_describe karst.1.in karst.bash.in
    VERBATIM)
  add_custom_target(karst_manual ALL DEPENDS karst.1.gz)
  set(generated ${CMAKE_CURRENT_BINARY_DIR})
  install(FILES ${generated}/karst.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${generated}/karst.bash DESTINATION ${data}/bash-completion/completions RENAME karst)
  install(FILES ${generated}/karst.fish DESTINATION ${data}/fish/vendor_completions.d)
  install(FILES ${generated}/_karst DESTINATION ${data}/zsh/vendor-completions)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_FILE_NAME karst-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CONTACT "The Karst project <karst@localhost>")
  set(CPACK_PACKAGE_DESCRIPTION "Walk, build and sculpt in an endless world. The package holds the
game, its command line, and libkarst, the engine under both.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION games)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  if(KARST_APP) # loaded at run time, so dpkg-shlibdeps misses them
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1, libgl1-mesa-dri, fonts-dejavu-core, libpq5, libassimp5, libturbojpeg0, libtiff6")
  endif()
  include(CPack)
endif()

# karst_embed(TARGET FUNCTION DIRECTORY [FILE...]) builds the files under DIRECTORY into TARGET, behind
#
#   const unsigned char *FUNCTION(const char *name, size_t *size);  // nullptr if there is none
#   const char *FUNCTION_name(size_t index);                        // nullptr past the last
#
# Names are relative to DIRECTORY, and each file's data is NUL-terminated. Without FILEs it takes
# all that exist when CMake runs.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(karst_embed target function directory)
    set(files ${ARGN})
    if(NOT files)
      file(GLOB_RECURSE files CONFIGURE_DEPENDS ${directory}/*)
    endif()
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.c)
    set(list ${CMAKE_CURRENT_BINARY_DIR}/${function}.txt)
    file(CONFIGURE OUTPUT ${list} CONTENT "${files}" @ONLY)
    add_custom_command(OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DDIRECTORY=${directory} -DOUTPUT=${output}
              -DLIST=${list} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${files} ${list} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

file(READ ${LIST} files)
foreach(file IN LISTS files)
  file(RELATIVE_PATH name ${DIRECTORY} ${file})
  # Compiler caches that predate #embed hash only the source text, so the text carries a digest.
  file(SHA256 ${DIRECTORY}/${name} digest)
  string(MAKE_C_IDENTIFIER "file_${name}" array)
  string(APPEND arrays "static const unsigned char ${array}[] = { // ${digest}\n"
    "#embed \"${DIRECTORY}/${name}\" suffix(,)\n0};\n")
  string(APPEND entries "    {\"${name}\", ${array}, sizeof ${array} - 1},\n")
endforeach()

file(WRITE ${OUTPUT} "#include <string.h>
${arrays}
static const struct { const char *name; const unsigned char *bytes; size_t size; } files[] = {
${entries}    {nullptr, nullptr, 0}};

const unsigned char *${FUNCTION}(const char *name, size_t *size);
const unsigned char *${FUNCTION}(const char *name, size_t *size) {
    size_t index = 0;
    while (files[index].name && strcmp(files[index].name, name) != 0)
        index++;
    *size = files[index].size;
    return files[index].bytes;
}

const char *${FUNCTION}_name(size_t index);
const char *${FUNCTION}_name(size_t index) {
    return index < sizeof files / sizeof files[0] ? files[index].name : nullptr;
}
")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# GCC's optimiser sees uninitialised containers in plain aggregates that have none.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
add_compile_definitions(QT_NO_KEYWORDS TAGSCOPE_VERSION="${PROJECT_VERSION}")
include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/core")

# Release builds get -O2: nearly as fast to run as -O3 here, and quicker to compile.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

file(GLOB_RECURSE layered_sources RELATIVE "${PROJECT_SOURCE_DIR}" app/*.h app/*.cpp core/*.h core/*.cpp ui/*.h ui/*.cpp)
list(TRANSFORM layered_sources PREPEND "${PROJECT_SOURCE_DIR}/")
add_custom_command(
  OUTPUT layers.stamp
  COMMAND "${CMAKE_COMMAND}" -P "${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake"
  COMMAND "${CMAKE_COMMAND}" -E touch layers.stamp
  DEPENDS ${layered_sources} "${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake"
  COMMENT "Checking includes against the architecture"
  VERBATIM)
add_custom_target(check-layers DEPENDS layers.stamp)

# tagscope_embed(TARGET FILE...) lets the target #include each text file of resources/ as a string, from "FILE.inc".
function(tagscope_embed target)
  foreach(name IN LISTS ARGN)
    file(READ "${PROJECT_SOURCE_DIR}/resources/${name}" content)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/resources/${name}")
    file(CONFIGURE OUTPUT "embedded/${name}.inc" CONTENT "R\"embedded(@content@)embedded\"" @ONLY)
  endforeach()
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()

# tagscope_helper(NAME SOURCES...) makes a program that helperProgram() finds, in the build folder and once installed.
function(tagscope_helper name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/tagscope" INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${name} DESTINATION libexec/tagscope)
endfunction()

# tagscope_library(NAME [FOLDERS ...] [EXCEPT REGEX] [PUBLIC ...] [PRIVATE ...]) makes the static library tagscope_NAME
# of the sources below these folders, or below the current one.
function(tagscope_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCEPT" "FOLDERS;PUBLIC;PRIVATE")
  set(patterns *.cpp)
  if(arg_FOLDERS)
    list(TRANSFORM arg_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${patterns})
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCEPT}")
  endif()
  add_library(tagscope_${name} STATIC ${sources})
  target_link_libraries(tagscope_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  add_dependencies(tagscope_${name} check-layers)
endfunction()

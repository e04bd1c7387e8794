# Fails the build when a file includes what its folder may not know. The linker cannot do this job, since an
# environment keeps all its headers in one folder.
cmake_minimum_required(VERSION 3.28)
if(NOT root)
  get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
endif()
file(GLOB_RECURSE sources RELATIVE "${root}" "${root}/app/*" "${root}/core/*" "${root}/ui/*")
list(FILTER sources INCLUDE REGEX "\\.(h|cpp)$")

# A file may include its own layer and the ones before it.
set(layers
  base corpus corpus/io context settings analysis wording net
  nn/compute nn/input nn/pretrained nn/models nn/training
  store study/runs study/compare study/taggers study/plans study/slurm study/sample report ui app)

# Narrower rules, in pairs: what is included, and the only files that may include it. The first that matches counts.
set(rules
  "\"(corpus|context)/"                       "^core/(corpus|context|settings|analysis|wording|nn/[^c]|store|study|report)|^(ui|app)/"
  "\"net/"                                    "^core/(net|nn|study)/"
  "\"nn/"                                     "^core/(nn|study)/"
  "\"store/records\\.h"                       "^(core|ui|app)/"
  "\"store/"                                  "^core/(store|study)/"
  "<(torch|ATen|c10)/"                        "^core/nn/"
  "<curl/"                                    "^core/net/"
  "<(openssl|reproc..)/"                      "^core/base/"
  "<(arrow|parquet)/"                         "^core/corpus/io/parquet_to_json"
  "<oneapi/"                                  "^core/nn/compute/ops/"
  "<google/"                                  "^core/nn/pretrained/tokenizers/sentence_pieces"
  "<hwy/"                                     "^core/nn/compute/kernels/"
  "<(SQLiteCpp/|sqlite3)"                     "^core/store/"
  "<(QtCharts|Q[A-Za-z]*(Chart|Series|Axis))" "^ui/charts/"
  "<Q"                                        "^(ui|app)/")

# The position in `layers` of the innermost layer that holds the path, or -1.
function(find_layer path result)
  string(REGEX REPLACE "^core/" "" path "${path}")
  set(position -1)
  while(position EQUAL -1 AND path MATCHES "/")
    get_filename_component(path "${path}" DIRECTORY)
    list(FIND layers "${path}" position)
  endwhile()
  set(${result} ${position} PARENT_SCOPE)
endfunction()

foreach(source IN LISTS sources)
  find_layer("${source}" own)
  if(own EQUAL -1)
    message(SEND_ERROR "${source} is in no layer: see docs/architecture.md")
  endif()
  file(STRINGS "${root}/${source}" includes REGEX "^#include")
  foreach(include IN LISTS includes)
    set(other -1)
    if(include MATCHES "^#include \"([^\"]+)\"")
      find_layer("${CMAKE_MATCH_1}" other)
    endif()
    set(allowed ".")
    set(remaining ${rules})
    while(remaining)
      list(POP_FRONT remaining included only)
      if(include MATCHES "^#include ${included}")
        set(allowed "${only}")
        break()
      endif()
    endwhile()
    if(other GREATER own OR NOT source MATCHES "${allowed}")
      message(SEND_ERROR "${source} may not have ${include}: see docs/architecture.md")
    endif()
  endforeach()
endforeach()

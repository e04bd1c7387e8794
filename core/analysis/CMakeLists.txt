find_package(Boost CONFIG QUIET)
if(NOT TARGET Boost::headers)
  find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
  add_library(Boost::headers INTERFACE IMPORTED)
  target_include_directories(Boost::headers INTERFACE "${BOOST_MATH_INCLUDE_DIR}")
endif()

tagscope_library(analysis
  SOURCES
    advice.cpp
    attributes.cpp
    buckets.cpp
    calibration.cpp
    comparison.cpp
    examples.cpp
    explanation.cpp
    gates.cpp
    jackknife.cpp
    measures.cpp
    mention_index.cpp
    method.cpp
    noise.cpp
    overview.cpp
    own_attributes.cpp
    profile.cpp
    published.cpp
    recurrence.cpp
    scores.cpp
    seeds.cpp
    significance.cpp
    statistics.cpp
    suspects.cpp
    training_counts.cpp
    verdict.cpp
  PUBLIC tagscope_context
  PRIVATE Boost::headers)

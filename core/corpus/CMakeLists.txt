find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(ZLIB REQUIRED)

tagscope_library(corpus
  SOURCES
    corpus.cpp
    corpus_reader.cpp
    formats/columns.cpp
    formats/conll.cpp
    formats/conllu.cpp
    formats/format.cpp
    input_file.cpp
    line_reader.cpp
    plain_text.cpp
    predictions.cpp
    schemes.cpp
    strings.cpp
    vectors.cpp
    writers.cpp
  PRIVATE ICU::uc ICU::i18n ZLIB::ZLIB nlohmann_json::nlohmann_json)

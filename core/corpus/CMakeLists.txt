find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(Parquet REQUIRED)

tagscope_library(corpus
  SOURCES
    alignment.cpp
    breaks.cpp
    corpus.cpp
    corpus_check.cpp
    hold_out.cpp
    io/annotated.cpp
    io/brat.cpp
    io/columns.cpp
    io/conll.cpp
    io/conllu.cpp
    io/corpus_reader.cpp
    io/csv.cpp
    io/format.cpp
    io/json_documents.cpp
    io/json_elements.cpp
    io/json_lines.cpp
    io/layer.cpp
    io/list_cell.cpp
    io/named_fields.cpp
    io/offset_units.cpp
    io/ontonotes.cpp
    io/parquet.cpp
    io/plain_text.cpp
    io/predictions.cpp
    io/pubtator.cpp
    io/read_options.cpp
    io/segmented.cpp
    io/slashed.cpp
    io/tag_lines.cpp
    io/tag_spelling.cpp
    io/tagged_rows.cpp
    io/vectors.cpp
    io/webanno.cpp
    io/writers.cpp
    label_map.cpp
    offsets.cpp
    overlap.cpp
    schemes.cpp
    search.cpp
    tokenising.cpp
  PUBLIC tagscope_base
  PRIVATE ICU::uc ICU::i18n)
set_target_properties(tagscope_corpus PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

tagscope_helper(tagscope-parquet io/parquet_to_json.cpp)
target_link_libraries(tagscope-parquet PRIVATE tagscope_base Parquet::parquet_shared)
add_dependencies(tagscope_corpus tagscope-parquet)

tagscope_library(settings PUBLIC tagscope_context PRIVATE Boost::headers)

tagscope_library(analysis PUBLIC tagscope_settings PRIVATE Boost::headers)

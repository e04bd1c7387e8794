find_package(CURL 8 REQUIRED)

tagscope_library(net
  PUBLIC tagscope_base
  PRIVATE CURL::libcurl)

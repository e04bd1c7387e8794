find_package(CLI11 2.4 REQUIRED)

# What needs LibTorch or Qt. All else is in both programs.
set(full full_main.cpp training.cpp)
foreach(command ask demo explain grid model next pretrain slurm tag train)
  list(APPEND full commands/${command}.cpp)
endforeach()
list(JOIN full "|" not_shared)
tagscope_library(cli EXCEPT "^(main.cpp|${not_shared})$" PUBLIC tagscope_report CLI11::CLI11)

add_executable(tagscope-full ${full})
target_link_libraries(tagscope-full PRIVATE tagscope_cli tagscope_ui)
set_target_properties(tagscope_cli tagscope-full PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

add_executable(tagscope main.cpp)
target_link_libraries(tagscope PRIVATE tagscope_cli)
add_dependencies(tagscope tagscope-full)

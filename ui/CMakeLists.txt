find_package(Qt6 6.8 REQUIRED COMPONENTS Widgets Charts Svg)

tagscope_library(charts EXCEPT "^(dialogs|pages|widgets)/|^(application|main_window|selection|session)"
  PUBLIC tagscope_report tagscope_plans Qt6::Widgets
  PRIVATE Qt6::Charts Qt6::Svg)

tagscope_library(ui EXCEPT "^(charts|export)/|^theme" PUBLIC tagscope_charts)

foreach(target tagscope_charts tagscope_ui)
  set_target_properties(${target} PROPERTIES AUTOMOC ON UNITY_BUILD_BATCH_SIZE 0)
endforeach()

set(resources "${PROJECT_SOURCE_DIR}/resources")
file(GLOB icons CONFIGURE_DEPENDS "${resources}/icons/*.svg")
qt_add_resources(tagscope_charts look BASE "${resources}" FILES ${icons} "${resources}/style.qss")
file(GLOB_RECURSE manual CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md" "${PROJECT_SOURCE_DIR}/docs/*.png"
  "${PROJECT_SOURCE_DIR}/docs/*.svg")
qt_add_resources(tagscope_ui manual BASE "${PROJECT_SOURCE_DIR}" FILES ${manual})

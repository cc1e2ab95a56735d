rollscope_ui_library(rs_ui_shell LINKS rs_ui_document rs_ui_record rs_ui_start)
target_compile_definitions(rs_ui_shell PRIVATE ROLLSCOPE_VERSION="${PROJECT_VERSION}")
# Apart from the rest, so that a change to a pane's header recompiles only the list of panes.
set_source_files_properties(pane_types.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

target_link_libraries(rs_ui_shell PRIVATE
  rs_ui_compare
  rs_ui_compute
  rs_ui_events
  rs_ui_overview
  rs_ui_rainbow
  rs_ui_rolls
  rs_ui_waves
)

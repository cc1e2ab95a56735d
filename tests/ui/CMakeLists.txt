if(NOT ROLLSCOPE_GUI)
  return()
endif()

# Link it with OWN_MAIN: it starts a QApplication that needs no display and keeps its settings apart.
rollscope_library(rs_ui_test_support FOLDERS support LINKS rs_test_support rs_ui_theme Qt6::Test)

rollscope_subfolders()

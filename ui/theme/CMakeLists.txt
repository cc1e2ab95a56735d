rollscope_ui_library(rs_ui_theme LINKS Qt6::Widgets Qt6::Charts rs_timeline rs_model rs_platform)

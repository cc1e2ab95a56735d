rollscope_ui_library(rs_ui_theme LINKS Qt6::Widgets Qt6::Charts rs_timeline rs_model rs_platform)

# A style sheet can only take its arrows from files.
set(icons ${PROJECT_SOURCE_DIR}/resources/icons)
qt_add_resources(rs_ui_theme icons PREFIX /icons BASE ${icons} FILES ${icons}/chevron-down.png ${icons}/chevron-up.png)

# The desktop tells its colour scheme over D-Bus.
find_package(Qt6 REQUIRED COMPONENTS DBus)
target_link_libraries(rs_ui_theme PRIVATE Qt6::DBus)


rollscope_library(rs_ui FOLDERS . LINKS rs_core Qt6::Widgets Qt6::Charts)
# The desktop tells its colour scheme over D-Bus.
target_link_libraries(rs_ui PRIVATE Qt6::DBus)
set_target_properties(rs_ui PROPERTIES AUTOMOC ON)
target_compile_definitions(rs_ui PUBLIC ROLLSCOPE_VERSION="${PROJECT_VERSION}")

# A style sheet can only take its arrows from files.
set(icons ${PROJECT_SOURCE_DIR}/resources/icons)
qt_add_resources(rs_ui icons PREFIX /icons BASE ${icons} FILES ${icons}/chevron-down.png ${icons}/chevron-up.png)

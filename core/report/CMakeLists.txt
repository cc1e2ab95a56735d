find_package(nlohmann_json REQUIRED)
rollscope_library(rs_report LINKS rs_analysis rs_compare)
target_link_libraries(rs_report PRIVATE nlohmann_json::nlohmann_json)

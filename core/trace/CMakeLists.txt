find_package(nlohmann_json REQUIRED)
rollscope_library(rs_trace LINKS rs_platform rs_rebuild rs_rgp rs_timeline Threads::Threads)
target_link_libraries(rs_trace PRIVATE nlohmann_json::nlohmann_json)

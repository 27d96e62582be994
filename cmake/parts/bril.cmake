# Bril's canonical form is JSON.
target_link_libraries(fixscope_formats PRIVATE nlohmann_json::nlohmann_json)

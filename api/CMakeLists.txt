pkg_check_modules(SERVING REQUIRED IMPORTED_TARGET fcgi yajl yaml-0.1)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(api STATIC ${sources})
embed_file(api openapi_yaml ${PROJECT_SOURCE_DIR}/openapi.yaml)
target_link_libraries(api PUBLIC common PkgConfig::SERVING)

add_executable(refdex-api main.c)
target_link_libraries(refdex-api PRIVATE allocator api)

pkg_check_modules(FASTCGI REQUIRED IMPORTED_TARGET fcgi)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
add_library(api STATIC ${sources})
embed_file(api openapi_yaml ${PROJECT_SOURCE_DIR}/openapi.yaml)
target_link_libraries(api PUBLIC common PkgConfig::FASTCGI)

add_executable(refdex-api main.c)
target_link_libraries(refdex-api PRIVATE api)

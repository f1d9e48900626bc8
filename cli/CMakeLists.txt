file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(cli STATIC ${sources})
embed_file(cli nginx_main_configuration ${PROJECT_SOURCE_DIR}/nginx/nginx.conf)
embed_file(cli nginx_site_configuration ${PROJECT_SOURCE_DIR}/nginx/refdex.conf)
target_link_libraries(cli PUBLIC indexer)

add_executable(refdex main.c)
target_link_libraries(refdex PRIVATE cli)

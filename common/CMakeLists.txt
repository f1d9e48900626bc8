file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(common STATIC ${sources})
target_link_libraries(common PUBLIC PkgConfig::BASE)
embed_file(common schema_sql ${PROJECT_SOURCE_DIR}/schema.sql)

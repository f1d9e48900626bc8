file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/indexer/clang/[^/]*$")
add_library(indexer STATIC ${sources})
target_link_libraries(indexer PUBLIC common)

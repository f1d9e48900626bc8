file(GLOB llvm_prefixes /usr/lib/llvm-*)
list(SORT llvm_prefixes COMPARE NATURAL ORDER DESCENDING)
find_path(CLANG_INCLUDE_DIRECTORY clang-c/Index.h HINTS /usr/lib/llvm-22 ${llvm_prefixes} PATH_SUFFIXES include REQUIRED)
cmake_path(GET CLANG_INCLUDE_DIRECTORY PARENT_PATH clang_prefix)
find_library(CLANG_LIBRARY clang HINTS ${clang_prefix} PATH_SUFFIXES lib lib64 REQUIRED)
file(GLOB clang_resource_directories ${clang_prefix}/lib*/clang/*)
find_path(CLANG_RESOURCE_DIRECTORY include/stddef.h PATHS ${clang_resource_directories} NO_DEFAULT_PATH REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(refdex-parse ${sources})
target_include_directories(refdex-parse SYSTEM PRIVATE ${CLANG_INCLUDE_DIRECTORY})
target_compile_definitions(refdex-parse PRIVATE CLANG_RESOURCE_DIRECTORY="${CLANG_RESOURCE_DIRECTORY}")

target_link_libraries(refdex-parse PRIVATE allocator indexer ${CLANG_LIBRARY})

# `cmake --install`, and the Debian package that `cpack` makes.

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/refdex.1.gz ${generated}/refdex-api.8.gz ${generated}/refdex ${generated}/_refdex
         ${generated}/refdex.fish
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/generate ${PROJECT_BINARY_DIR} ${generated}
  DEPENDS generate man/refdex.1.in man/refdex-api.8.in refdex refdex-api
  COMMENT "Generating the man pages and completions" VERBATIM)
add_custom_target(manuals ALL DEPENDS ${generated}/refdex.fish)

install(SCRIPT install.cmake ALL_COMPONENTS)

# install_to(DIRECTORY ARGUMENT...) is install(), for the component that `component` names.
set(component COMPONENT common)
function(install_to destination)
  install(CODE "make_public_directory(${destination})" ${component})
  install(${ARGN} DESTINATION ${destination} ${component})
endfunction()

# The links are relative, so an installed tree can be moved.
file(CREATE_LINK ../lib/refdex/refdex ${CMAKE_CURRENT_BINARY_DIR}/refdex SYMBOLIC)
file(CREATE_LINK ../../share/refdex/web ${CMAKE_CURRENT_BINARY_DIR}/web SYMBOLIC)
set_target_properties(refdex-parse PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
file(GLOB units CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} systemd/*)

install_to(bin FILES ${CMAKE_CURRENT_BINARY_DIR}/refdex)
install_to(lib/refdex TARGETS refdex refdex-api refdex-parse)
install_to(lib/refdex FILES ${CMAKE_CURRENT_BINARY_DIR}/web)
install_to(lib/systemd/system FILES ${units})
install_to(share/refdex DIRECTORY ../web)
install_to(share/refdex FILES create-database.sql)
install_to(share/refdex/nginx FILES ../nginx/refdex.conf ../nginx/site.conf)
install_to(share/doc/refdex FILES ../README.md ../CHANGELOG.md ../openapi.yaml)
install_to(share/doc/refdex DIRECTORY ../docs)
install_to(share/man/man1 FILES ${generated}/refdex.1.gz)
install_to(share/man/man8 FILES ${generated}/refdex-api.8.gz)
install_to(share/bash-completion/completions FILES ${generated}/refdex)
install_to(share/fish/vendor_completions.d FILES ${generated}/refdex.fish)

list(TRANSFORM units REPLACE "^systemd" lib/systemd/system)
foreach(file ${units} share/refdex/nginx/site.conf)
  install(CODE "relocate(${file})" ${component})
endforeach()

# Debian's zsh looks in one place under /usr/local, and in another under /usr. Only the package writes to /etc.
set(component COMPONENT local)
install_to(share/zsh/site-functions FILES ${generated}/_refdex)
set(component COMPONENT debian EXCLUDE_FROM_ALL)
install_to(share/zsh/vendor-completions FILES ${generated}/_refdex)
install_to(/etc/nginx/sites-available FILES ../nginx/site.conf RENAME refdex)
install(CODE [[execute_process(COMMAND chmod 755 "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")]] ${component})

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_COMPONENTS_ALL common debian)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "refdex maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "code search for C and C++, as the compiler sees it")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "refdex parses a source tree with libclang, keeps the index in PostgreSQL, and
answers over HTTP, in a web page or as JSON: where a symbol is defined, every
use of it, what calls it, and any text.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A parse needs clang's own headers, and those of the C and C++ libraries.
cmake_path(GET CLANG_RESOURCE_DIRECTORY FILENAME clang_version)
string(REGEX MATCH "^[0-9]+" clang_version ${clang_version})
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS adduser git libc6-dev libclang-common-${clang_version}-dev
       "libstdc++-12-dev | libstdc++-dev" nginx "postgresql (>= 15)" universal-ctags)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "curl, openssl")
file(GLOB CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA debian/*)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)

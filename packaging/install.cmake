# What `cmake --install` and CPack call, when the prefix is known.

# The API and nginx run as other users, who must get in whatever the umask of whoever installs.
function(make_public_directory destination)
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
  cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY "${prefix}")
  execute_process(COMMAND sh -c "umask 022 && mkdir -p \"$0\"" "$ENV{DESTDIR}${destination}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# In an installed file that was written for the prefix /usr, moves refdex's own paths to the real prefix.
function(relocate file)
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
  file(READ "$ENV{DESTDIR}${prefix}/${file}" text)
  string(REGEX REPLACE "/usr/(bin|lib|share)/refdex" "${prefix}/\\1/refdex" text "${text}")
  file(WRITE "$ENV{DESTDIR}${prefix}/${file}" "${text}")
endfunction()

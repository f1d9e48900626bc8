# embed_file(TARGET SYMBOL FILE) gives TARGET an `extern const char SYMBOL[]`: the bytes of FILE and a terminator.
function(embed_file target symbol file)
  get_filename_component(file ${file} ABSOLUTE)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${symbol}.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
__asm__(".pushsection .rodata\n"
        ".global @symbol@\n"
        "@symbol@:\n"
        ".incbin \"@file@\"\n"
        ".byte 0\n"
        ".popsection\n");
]])
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
  target_sources(${target} PRIVATE ${source})
endfunction()

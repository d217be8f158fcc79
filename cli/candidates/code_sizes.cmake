# Writes code_sizes.c from the symbol tables of the archives CANDIDATES and LIBRARY.
set(entries "")

function(add_entries archive wanted)
  execute_process(COMMAND ${NM} -A -P -t d ${archive} OUTPUT_VARIABLE symbols ERROR_QUIET)
  set(line "\\[([a-z0-9_]+)\\.c\\.o\\]: (${wanted}) [Tt] [0-9]+ 0*([1-9][0-9]*)")
  string(REGEX MATCHALL "${line}" found "${symbols}")
  foreach(symbol ${found})
    string(REGEX REPLACE "${line}" "    {\"\\1\", \"\\2\", \\3},\n" entry "${symbol}")
    string(APPEND entries "${entry}")
  endforeach()
  set(entries "${entries}" PARENT_SCOPE)
endfunction()

add_entries(${CANDIDATES} "[a-z0-9_]+")
add_entries(${LIBRARY} "[a-z]+_secrets?[46]_one")
file(WRITE code_sizes.c "#include \"candidates/code_sizes.h\"\n\n"
     "const struct code_size code_sizes[] = {\n${entries}    {0, 0, 0}};\n")

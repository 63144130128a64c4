# Writes FILES to OUTPUT as a list of C++ string literals.
set(literals "")
foreach(file IN LISTS FILES)
  file(READ ${file} text)
  string(APPEND literals "R\"embedded(${text})embedded\",\n")
endforeach()
file(WRITE ${OUTPUT} "${literals}")

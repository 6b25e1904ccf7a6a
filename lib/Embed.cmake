# Writes the files of FOLDER to OUTPUT as C++ pairs of a name and its text.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
set(pairs "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} text)
  string(APPEND pairs "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${pairs}")

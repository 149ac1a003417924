# cmake -DNM=PROGRAM -DARCHIVES=LIBRARY;... -DOUTPUT=FILE.cpp -P defer.cmake
# Writes a stand-in, as app/deferred.h has it, for each function that the archives define.
execute_process(COMMAND ${NM} --defined-only ${ARCHIVES} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T _Z[A-Za-z0-9_]+\n" functions "${symbols}")
list(TRANSFORM functions REPLACE " T (.*)\n" "RESTAGE_DEFER(\\1)")
list(JOIN functions "\n" text)
file(WRITE ${OUTPUT} "#include \"app/deferred.h\"\n${text}\n")

# Run with cmake -P, this turns INPUT, a list of SPIR-V words, into OUTPUT, a list of half as many
# bytes. src/fog/kernels/sources.cpp undoes it. A word's first byte tells its form:
#     00 to 7F   that number
#     80 to DF   with the next byte, 0x8000 more than a number
#     En         an instruction of n words, whose opcode is the next byte
#     FF         the next four bytes, highest first
# With PLAIN it is SPIR-V's own bytes, lowest first, for a build that compresses them better later.
file(READ ${INPUT} text)
if(PLAIN)
    string(REGEX REPLACE "0x(..)(..)(..)(..)" "#\\4,#\\3,#\\2,#\\1" text "${text}")
endif()
string(REGEX REPLACE "0x000000([0-7].)" "#\\1" text "${text}")
set(highest 0 1 2 3 4 5)
set(marked 8 9 a b c d)
foreach(digit mark IN ZIP_LISTS highest marked)
    string(REGEX REPLACE "0x0000${digit}(.)(..)" "#${mark}\\1,#\\2" text "${text}")
endforeach()
string(REGEX REPLACE "0x000(.)00(..)" "#e\\1,#\\2" text "${text}")
string(REGEX REPLACE "0x(..)(..)(..)(..)" "#ff,#\\1,#\\2,#\\3,#\\4" text "${text}")
string(REPLACE "#" "0x" text "${text}")
file(WRITE ${OUTPUT} "${text}")

# Builds the libraries that odori uses from ODORI_SOURCES, where tools/fetch-sources puts them, under
# the names that pkg-config would give them. Their own build files are passed over: they probe for
# hundreds of things, which takes minutes with a cross compiler.
include(${CMAKE_CURRENT_LIST_DIR}/from_source.cmake)

function(odori_add_libzip)
  odori_library_from_source(zlib FILES *.c LEAVE_OUT /gz /infback)
  set(other_system win32)
  if(WIN32)
    set(other_system unix mkstempm stdio_named)
  endif()
  odori_library_from_source(
    libzip HEADERS lib FILES lib/*.c LEAVE_OUT bzip2 _xz crypto winzip_aes uwp ${other_system}
    DEFINE _FILE_OFFSET_BITS=64 SIZEOF_OFF_T=8 SIZEOF_SIZE_T=__SIZEOF_SIZE_T__ HAVE_FSEEKO
           HAVE_FTELLO HAVE_FILENO HAVE_STDBOOL_H HAVE_STRCASECMP HAVE_STRDUP HAVE_STRINGS_H
           HAVE_UNISTD_H HAVE_SNPRINTF)
  target_compile_definitions(odori-libzip PUBLIC ZIP_STATIC)
  target_link_libraries(odori-libzip PRIVATE odori-zlib $<$<BOOL:${WIN32}>:advapi32>)

  set(LIBZIP_TYPES_INCLUDE "#include <inttypes.h>")
  set(ZIP_NULLABLE_DEFINES "#define _Nullable\n#define _Nonnull")
  foreach(bits 8 16 32 64)
    set(ZIP_INT${bits}_T int${bits}_t)
    set(ZIP_UINT${bits}_T uint${bits}_t)
  endforeach()
  set(libzip_VERSION unknown)
  configure_file("${sources}/libzip/cmake-zipconf.h.in" "${settings}/libzip/zipconf.h")
  file(CONFIGURE OUTPUT "${settings}/libzip/config.h" CONTENT "#include <zipconf.h>\n")

  # libzip keeps its messages in the comments of its header, as "/* KIND Message */".
  file(READ "${sources}/libzip/lib/zip.h" header)
  string(REGEX MATCHALL "#define ZIP_ER_[A-Z_]+ [0-9]+ +/\\* [NSZ] [^*]+ \\*/" errors "${header}")
  list(TRANSFORM errors REPLACE ".*/\\* . (.+) \\*/" "\"\\1\"," OUTPUT_VARIABLE messages)
  list(TRANSFORM errors REPLACE ".*/\\* (.) .*" "\\1," OUTPUT_VARIABLE kinds)
  list(LENGTH errors count)
  list(JOIN messages "" messages)
  list(JOIN kinds "" kinds)
  file(CONFIGURE OUTPUT "${settings}/libzip/zip_err_str.c" CONTENT [[
#include "zipint.h"
enum { N = ZIP_ET_NONE, S = ZIP_ET_SYS, Z = ZIP_ET_ZLIB };
const char *const _zip_err_str[] = {${messages}};
const int _zip_err_type[] = {${kinds}};
const int _zip_nerr_str = ${count};
]])
  target_sources(odori-libzip PRIVATE "${settings}/libzip/zip_err_str.c")
endfunction()

odori_add_libzip()

odori_library_from_source(
  jansson HEADERS src FILES src/*.c
  DEFINE HAVE_STDINT_H HAVE_UNISTD_H HAVE_ATOMIC_BUILTINS USE_WINDOWS_CRYPTOAPI)
file(COPY "${sources}/jansson/android/jansson_config.h" DESTINATION "${settings}/jansson")
file(CONFIGURE OUTPUT "${settings}/jansson/jansson_private_config.h" CONTENT "")

odori_library_from_source(libdeflate FILES lib/*.c lib/*/*.c)

set(stb_INCLUDE_DIRS "${sources}/libstb")

if(ODORI_BUILD_COMMAND)
  odori_library_from_source(popt HEADERS src FILES src/popt.c src/poptint.c src/poptparse.c
                            DEFINE HAVE_CONFIG_H HAVE_STRERROR HAVE_STDALIGN_H)
  # odori prints its own help, and popt's needs a POSIX terminal.
  file(CONFIGURE OUTPUT "${settings}/popt/no_help.c" CONTENT
       "#include <popt.h>\nstruct poptOption poptHelpOptions[1], *poptHelpOptionsI18N;\n")
  target_sources(odori-popt PRIVATE "${settings}/popt/no_help.c")
  file(CONFIGURE OUTPUT "${settings}/popt/config.h" CONTENT [[
#ifdef _WIN32
#define getuid() 0
#define geteuid() 0
#define getgid() 0
#define getegid() 0
#else
#define HAVE_STPCPY
#endif
]])
endif()

/* The build includes this before every source file, so that a call that is easy to get wrong does not compile. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BANNED(instead) banned_use_##instead

/* They overrun or truncate silently. */
#define strcpy(...) BANNED(g_strdup)
#define strncpy(...) BANNED(g_strndup)
#define strcat(...) BANNED(g_strconcat)
#define strncat(...) BANNED(g_string_append_len)
#define sprintf(...) BANNED(g_strdup_printf)
#define vsprintf(...) BANNED(g_strdup_vprintf)

/* They cannot report bad input. */
#define atoi(...) BANNED(g_ascii_string_to_signed)
#define atol(...) BANNED(g_ascii_string_to_signed)
#define atoll(...) BANNED(g_ascii_string_to_signed)

/* They keep state that threads would share. */
#define strtok(...) BANNED(g_strsplit)
#define gmtime(...) BANNED(GDateTime)
#define localtime(...) BANNED(GDateTime)

/* They hand text to a shell, or race for a name. */
#define system(...) BANNED(GSubprocess)
#define popen(...) BANNED(GSubprocess)
#define mktemp(...) BANNED(g_mkstemp)
#define tmpnam(...) BANNED(g_mkstemp)

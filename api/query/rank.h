/* The parts of a hit's rank, most significant first. Between the last two lies how the file was parsed. */
#pragma once

#define RANK_LOCAL (1 << 6)
#define RANK_REFERENCE (1 << 5)
#define RANK_DECLARATION (1 << 4)
#define RANK_SPELLED (1 << 3)
#define RANK_MACRO_BODY 1

// Makes one file a faulty program or, with -DSOUND, its sound twin.
#pragma once

#include "acme.h"

#ifdef SOUND
#define EITHER(faulty, sound) sound
#else
#define EITHER(faulty, sound) faulty
#endif

extern "C" int rand() noexcept;
inline volatile int sink;

#define FOUR(x) x x x x
/// Makes a function too long to be followed without a reason.
#define COSTLY FOUR(FOUR(FOUR(FOUR(sink = sink + 1;))))

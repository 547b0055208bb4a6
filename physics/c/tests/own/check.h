// This program tests what Box2D has no counterpart for.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <throng.h>

#include "../scene.h"

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)

// Checks that a call reaches both hooks once, with a cause that has these words.
#define REFUSED(words, ...) \
    ((void)(__VA_ARGS__), check(was_refused(words), #__VA_ARGS__ " is refused", __FILE__, __LINE__))

// The same, for a call that must also return false.
#define FAILS(words, ...) \
    check(!(__VA_ARGS__) && was_refused(words), #__VA_ARGS__ " fails", __FILE__, __LINE__)

// Also fails if a call has been refused that `REFUSED` did not expect.
void check(bool holds, const char* text, const char* file, int line);
bool was_refused(const char* words);

// Two armies of `count` units with drives, which walk into each other.
b2WorldId make_battle(b2BodyId* units, int count, int workers);

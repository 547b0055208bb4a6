// Hooks for memory and errors, the version, and clocks.
//
// Part of Throng, and generated from its source.

#pragma once

#include <stdint.h>

#if defined(_MSC_VER) && defined(BOX2D_DLL)
#define BOX2D_EXPORT __declspec(dllimport)
#else
#define BOX2D_EXPORT
#endif

#ifdef __cplusplus
#define B2_API extern "C" BOX2D_EXPORT
#define B2_INLINE inline
#define B2_LITERAL(T) T
#define B2_ZERO_INIT {}
#else
#define B2_API BOX2D_EXPORT
#define B2_INLINE static inline
#define B2_LITERAL(T) (T)
#define B2_ZERO_INIT {0}
#endif

#ifdef _MSC_VER
#define B2_BREAKPOINT __debugbreak()
#else
#define B2_BREAKPOINT __builtin_trap()
#endif

/// Checks a condition of your own, unless NDEBUG is defined without B2_ENABLE_ASSERT.
#if defined(NDEBUG) && !defined(B2_ENABLE_ASSERT)
#define B2_ASSERT(...) ((void)0)
#else
#define B2_ASSERT(condition) \
    do { \
        if (!(condition) && b2InternalAssertFcn(#condition, __FILE__, __LINE__)) B2_BREAKPOINT; \
    } while (0)
#endif

/// What a `b2Hash` starts from.
#define B2_HASH_INIT 5381

typedef struct b2Version b2Version;

/// Allocates `size` bytes. The alignment is a power of two, and divides the size.
typedef void* b2AllocFcn(uint32_t size, int alignment);

/// Frees what the `b2AllocFcn` gave.
typedef void b2FreeFcn(void* mem);

/// Hears of a refused call: `condition` is the cause, `fileName` is the function and
/// `lineNumber` is 0. The answer matters only to `B2_ASSERT`, which breaks unless it is 0.
typedef int b2AssertFcn(const char* condition, const char* fileName, int lineNumber);

/// A version, by the rules of semantic versioning.
struct b2Version
{
    int major;
    int minor;
    int revision;
};

// ---- Functions ----

/// Has all later memory come from these functions, or with two nulls from the system. Each
/// block is freed by the function that was set with its allocator. Workers may call both.
B2_API void b2SetAllocator(b2AllocFcn* allocFcn, b2FreeFcn* freeFcn);

/// Returns how many bytes the library holds.
B2_API int b2GetByteCount(void);

/// Sets the function that hears of refused calls, or with null removes it. Without it or a log
/// function, they are written to standard error.
B2_API void b2SetAssertFcn(b2AssertFcn* assertFcn);

/// Returns the version of Box2D that this library stands in for.
B2_API b2Version b2GetVersion(void);

/// Reports a failed `B2_ASSERT`. Returns the assert function's answer, or 1 if there is none.
B2_API int b2InternalAssertFcn(const char* condition, const char* fileName, int lineNumber);

/// Reads a clock that never goes back.
B2_API uint64_t b2GetTicks(void);

/// Returns the milliseconds since a reading of `b2GetTicks`.
B2_API float b2GetMilliseconds(uint64_t ticks);

/// Returns the milliseconds since a reading of `b2GetTicks`, and replaces it with a new one.
B2_API float b2GetMillisecondsAndReset(uint64_t* ticks);

/// Lets another thread run.
B2_API void b2Yield(void);

/// Adds bytes to a hash that started as `B2_HASH_INIT`. This is Daniel Bernstein's djb2.
B2_API uint32_t b2Hash(uint32_t hash, const uint8_t* data, int count);

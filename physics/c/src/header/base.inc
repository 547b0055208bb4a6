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

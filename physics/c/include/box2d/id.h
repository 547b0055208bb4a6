// Ids, which are passed by value. A stale one is refused.
//
// Part of Throng, and generated from its source.

#pragma once

#include "base.h"

typedef struct b2WorldId b2WorldId;
typedef struct b2BodyId b2BodyId;
typedef struct b2ShapeId b2ShapeId;
typedef struct b2ChainId b2ChainId;
typedef struct b2JointId b2JointId;

/// Names a world. All zeros is the null id.
struct b2WorldId
{
    uint16_t index1;
    uint16_t generation;
};

/// Names a body. All zeros is the null id.
struct b2BodyId
{
    int index1;
    uint16_t world0;
    uint16_t generation;
};

/// Names a shape. All zeros is the null id.
struct b2ShapeId
{
    int index1;
    uint16_t world0;
    uint16_t generation;
};

/// Names a chain. All zeros is the null id.
struct b2ChainId
{
    int index1;
    uint16_t world0;
    uint16_t generation;
};

/// Names a joint. All zeros is the null id.
struct b2JointId
{
    int index1;
    uint16_t world0;
    uint16_t generation;
};

static const b2WorldId b2_nullWorldId = B2_ZERO_INIT;
static const b2BodyId b2_nullBodyId = B2_ZERO_INIT;
static const b2ShapeId b2_nullShapeId = B2_ZERO_INIT;
static const b2ChainId b2_nullChainId = B2_ZERO_INIT;
static const b2JointId b2_nullJointId = B2_ZERO_INIT;

#define B2_IS_NULL(id) ((id).index1 == 0)
#define B2_IS_NON_NULL(id) ((id).index1 != 0)

/// Compares two ids of any type but `b2WorldId`.
#define B2_ID_EQUALS(a, b) \
    ((a).index1 == (b).index1 && (a).world0 == (b).world0 && (a).generation == (b).generation)

// Each id packs into one number, its first field highest.

B2_INLINE uint32_t b2StoreWorldId(b2WorldId id) {
    return (uint32_t)id.index1 << 16 | id.generation;
}

B2_INLINE b2WorldId b2LoadWorldId(uint32_t bits) {
    return B2_LITERAL(b2WorldId){(uint16_t)(bits >> 16), (uint16_t)bits};
}

B2_INLINE uint64_t b2StoreBodyId(b2BodyId id) {
    return (uint64_t)id.index1 << 32 | (uint64_t)id.world0 << 16 | id.generation;
}

B2_INLINE b2BodyId b2LoadBodyId(uint64_t bits) {
    return B2_LITERAL(b2BodyId){(int)(bits >> 32), (uint16_t)(bits >> 16), (uint16_t)bits};
}

B2_INLINE uint64_t b2StoreShapeId(b2ShapeId id) {
    return (uint64_t)id.index1 << 32 | (uint64_t)id.world0 << 16 | id.generation;
}

B2_INLINE b2ShapeId b2LoadShapeId(uint64_t bits) {
    return B2_LITERAL(b2ShapeId){(int)(bits >> 32), (uint16_t)(bits >> 16), (uint16_t)bits};
}

B2_INLINE uint64_t b2StoreChainId(b2ChainId id) {
    return (uint64_t)id.index1 << 32 | (uint64_t)id.world0 << 16 | id.generation;
}

B2_INLINE b2ChainId b2LoadChainId(uint64_t bits) {
    return B2_LITERAL(b2ChainId){(int)(bits >> 32), (uint16_t)(bits >> 16), (uint16_t)bits};
}

B2_INLINE uint64_t b2StoreJointId(b2JointId id) {
    return (uint64_t)id.index1 << 32 | (uint64_t)id.world0 << 16 | id.generation;
}

B2_INLINE b2JointId b2LoadJointId(uint64_t bits) {
    return B2_LITERAL(b2JointId){(int)(bits >> 32), (uint16_t)(bits >> 16), (uint16_t)bits};
}

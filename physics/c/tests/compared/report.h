// This program is linked with Box2D and with Throng. It prints a line for each value, with the
// difference that is allowed, and `compare.py` holds the two outputs to that.
#pragma once

#include <stdio.h>

#include "../scene.h"

// For values that differ only by rounding.
#define EXACT 2e-5

#define NEAR(tolerance, ...)                                                                \
    (printf("%s:%d: %s\t%g\t", __FILE_NAME__, __LINE__, #__VA_ARGS__, (double)(tolerance)), \
     _Generic((__VA_ARGS__),                                                                \
         b2Vec2: put_vec2,                                                                  \
         b2Rot: put_rot,                                                                    \
         b2Transform: put_transform,                                                        \
         b2AABB: put_aabb,                                                                  \
         b2MassData: put_mass,                                                              \
         b2CastOutput: put_cast,                                                            \
         b2Manifold: put_manifold,                                                          \
         b2Polygon: put_polygon,                                                            \
         b2BodyId: put_body,                                                                \
         b2ShapeId: put_shape,                                                              \
         void*: put_pointer,                                                                \
         default: put_number)(__VA_ARGS__),                                                 \
     putchar('\n'))
#define SAME(...) NEAR(EXACT, __VA_ARGS__)

static inline void put_number(double it) { printf("%.9g ", it); }
static inline void put_pointer(void* it) { put_number((double)(size_t)it); }
static inline void put_body(b2BodyId it) { put_number(it.index1); }
static inline void put_shape(b2ShapeId it) { put_number(it.index1); }
static inline void put_vec2(b2Vec2 it) { put_number(it.x), put_number(it.y); }
static inline void put_rot(b2Rot it) { put_number(it.c), put_number(it.s); }
static inline void put_transform(b2Transform it) { put_vec2(it.p), put_rot(it.q); }
static inline void put_aabb(b2AABB it) { put_vec2(it.lowerBound), put_vec2(it.upperBound); }

static inline void put_mass(b2MassData it) {
    put_number(it.mass), put_vec2(it.center), put_number(it.rotationalInertia);
}

static inline void put_cast(b2CastOutput it) {
    put_number(it.hit);
    if (it.hit) put_number(it.fraction), put_vec2(it.point), put_vec2(it.normal);
}

// The order of a manifold's points is not promised, so they are printed in order along the surface.
static inline void put_manifold(b2Manifold it) {
    b2Vec2 across = b2Sub(it.points[1].point, it.points[0].point);
    int first = it.pointCount == 2 && b2Cross(it.normal, across) < 0;
    put_number(it.pointCount);
    for (int i = 0; i < it.pointCount; i++) {
        b2ManifoldPoint at = it.points[i ^ first];
        put_vec2(it.normal), put_vec2(at.point), put_vec2(at.anchorA), put_vec2(at.anchorB);
        put_number(at.separation);
    }
}

static inline void put_polygon(b2Polygon it) {
    put_number(it.count), put_number(it.radius), put_vec2(it.centroid);
    for (int i = 0; i < it.count; i++) put_vec2(it.vertices[i]), put_vec2(it.normals[i]);
}

// Shorthands for building small worlds.
#pragma once

#include <box2d/box2d.h>
#include <stddef.h>

#define V(x, y) ((b2Vec2){x, y})
#define COUNT(array) ((int)(sizeof(array) / sizeof(*(array))))
#define DT (1.0f / 60)

static inline b2WorldId make_world(float gravity) {
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = V(0, gravity);
    return b2CreateWorld(&def);
}

static inline b2BodyId add_body(b2WorldId world, b2BodyType type, b2Vec2 position) {
    b2BodyDef def = b2DefaultBodyDef();
    def.type = type;
    def.position = position;
    return b2CreateBody(world, &def);
}

// A shape that asks for every kind of event.
static inline b2ShapeDef eventful(void) {
    b2ShapeDef def = b2DefaultShapeDef();
    def.enableContactEvents = def.enableHitEvents = def.enableSensorEvents = true;
    return def;
}

static inline b2BodyId add_box(b2WorldId world, b2BodyType type, b2Vec2 position, b2Vec2 half) {
    b2BodyId body = add_body(world, type, position);
    b2ShapeDef def = eventful();
    b2Polygon box = b2MakeBox(half.x, half.y);
    b2CreatePolygonShape(body, &def, &box);
    return body;
}

// A dynamic box of 1 m and 1 kg.
static inline b2BodyId add_crate(b2WorldId world, b2Vec2 position) {
    return add_box(world, b2_dynamicBody, position, V(0.5f, 0.5f));
}

// A floor whose top is at a height of 0.
static inline b2BodyId add_ground(b2WorldId world) {
    return add_box(world, b2_staticBody, V(0, -1), V(50, 1));
}

// A dynamic circle 1 m wide.
static inline b2BodyId add_ball(b2WorldId world, b2Vec2 position) {
    b2BodyId body = add_body(world, b2_dynamicBody, position);
    b2ShapeDef def = eventful();
    b2CreateCircleShape(body, &def, &(b2Circle){{0, 0}, 0.5f});
    return body;
}

static inline b2ShapeId shape_of(b2BodyId body) {
    b2ShapeId shape;
    b2Body_GetShapes(body, &shape, 1);
    return shape;
}

static inline void run(b2WorldId world, int steps) {
    while (steps-- > 0) b2World_Step(world, DT, 4);
}

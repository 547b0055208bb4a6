//! The interface of debug drawing.

use std::ffi::c_char;

use super::{b2AABB, b2HexColor, b2Transform, b2Vec2};
use crate::pointers::Opaque;

callbacks!(
    /// Draws the outline of a polygon, whose corners are in the world.
    fn b2DrawPolygonFcn(
        vertices: *const b2Vec2,
        vertexCount: i32,
        color: b2HexColor,
        context: Opaque,
    );
    /// Fills a rounded polygon, whose corners `transform` takes to the world.
    fn b2DrawSolidPolygonFcn(
        transform: b2Transform,
        vertices: *const b2Vec2,
        vertexCount: i32,
        radius: f32,
        color: b2HexColor,
        context: Opaque,
    );
    /// Draws the outline of a circle.
    fn b2DrawCircleFcn(center: b2Vec2, radius: f32, color: b2HexColor, context: Opaque);
    /// Fills a circle, whose centre and rotation `transform` gives.
    fn b2DrawSolidCircleFcn(
        transform: b2Transform,
        radius: f32,
        color: b2HexColor,
        context: Opaque,
    );
    /// Fills a capsule.
    fn b2DrawSolidCapsuleFcn(
        p1: b2Vec2,
        p2: b2Vec2,
        radius: f32,
        color: b2HexColor,
        context: Opaque,
    );
    /// Draws a line segment.
    fn b2DrawSegmentFcn(p1: b2Vec2, p2: b2Vec2, color: b2HexColor, context: Opaque);
    /// Draws the two axes of a frame.
    fn b2DrawTransformFcn(transform: b2Transform, context: Opaque);
    /// Draws a dot of `size` pixels.
    fn b2DrawPointFcn(p: b2Vec2, size: f32, color: b2HexColor, context: Opaque);
    /// Writes a text at a point of the world.
    fn b2DrawStringFcn(p: b2Vec2, s: *const c_char, color: b2HexColor, context: Opaque);
);

structs!(
    /// What `b2World_Draw` draws, and with what. A function that is null is skipped.
    struct b2DebugDraw {
        DrawPolygonFcn: b2DrawPolygonFcn,
        DrawSolidPolygonFcn: b2DrawSolidPolygonFcn,
        DrawCircleFcn: b2DrawCircleFcn,
        DrawSolidCircleFcn: b2DrawSolidCircleFcn,
        DrawSolidCapsuleFcn: b2DrawSolidCapsuleFcn,
        DrawSegmentFcn: b2DrawSegmentFcn,
        DrawTransformFcn: b2DrawTransformFcn,
        DrawPointFcn: b2DrawPointFcn,
        DrawStringFcn: b2DrawStringFcn,
        drawingBounds: b2AABB,
        /// Draws only the shapes within `drawingBounds`, and what belongs to their bodies.
        useDrawingBounds: bool,
        drawShapes: bool,
        drawJoints: bool,
        /// Writes each joint's force and torque.
        drawJointExtras: bool,
        /// Draws each shape's bounding box.
        drawBounds: bool,
        /// Draws each dynamic body's centre of mass, and writes its mass.
        drawMass: bool,
        drawBodyNames: bool,
        /// Draws the contact points. The options for contacts below need it.
        drawContacts: bool,
        /// Not used: most contacts are not grouped by colour.
        drawGraphColors: bool,
        drawContactNormals: bool,
        drawContactImpulses: bool,
        /// Writes each contact point's id.
        drawContactFeatures: bool,
        drawFrictionImpulses: bool,
        /// Draws a box round each group of awake bodies that touch or are joined.
        drawIslands: bool,
        /// Each function gets it.
        context: Opaque,
    }
);

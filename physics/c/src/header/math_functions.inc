#define B2_PI 3.14159265359f

static const b2Vec2 b2Vec2_zero = {0, 0};
static const b2Rot b2Rot_identity = {1, 0};
static const b2Transform b2Transform_identity = {{0, 0}, {1, 0}};
static const b2Mat22 b2Mat22_zero = {{0, 0}, {0, 0}};

#define B2_VEC2(x, y) (B2_LITERAL(b2Vec2){x, y})

// ---- Numbers ----

B2_INLINE int b2MinInt(int a, int b) { return a < b ? a : b; }
B2_INLINE int b2MaxInt(int a, int b) { return a > b ? a : b; }
B2_INLINE int b2AbsInt(int a) { return b2MaxInt(a, -a); }
B2_INLINE int b2ClampInt(int a, int low, int high) { return a < low ? low : b2MinInt(high, a); }
B2_INLINE float b2MinFloat(float a, float b) { return a < b ? a : b; }
B2_INLINE float b2MaxFloat(float a, float b) { return a > b ? a : b; }
B2_INLINE float b2AbsFloat(float a) { return fabsf(a); }
B2_INLINE float b2ClampFloat(float a, float low, float high) {
    return a < low ? low : b2MinFloat(high, a);
}

/// The same angle, from -pi to pi.
B2_INLINE float b2UnwindAngle(float radians) { return remainderf(radians, 2 * B2_PI); }

/// The velocity, after one implicit step, of a mass that a damped spring pulls toward position 0.
B2_INLINE float b2SpringDamper(
    float hertz, float dampingRatio, float position, float velocity, float timeStep) {
    float rate = 2 * B2_PI * hertz, phase = rate * timeStep;
    return (velocity - rate * phase * position) / (1 + 2 * dampingRatio * phase + phase * phase);
}

// ---- Vectors ----

B2_INLINE b2Vec2 b2Add(b2Vec2 a, b2Vec2 b) { return B2_VEC2(a.x + b.x, a.y + b.y); }
B2_INLINE b2Vec2 b2Sub(b2Vec2 a, b2Vec2 b) { return B2_VEC2(a.x - b.x, a.y - b.y); }
B2_INLINE b2Vec2 b2Neg(b2Vec2 a) { return B2_VEC2(-a.x, -a.y); }
B2_INLINE b2Vec2 b2MulSV(float s, b2Vec2 v) { return B2_VEC2(s * v.x, s * v.y); }
B2_INLINE b2Vec2 b2MulAdd(b2Vec2 a, float s, b2Vec2 b) { return b2Add(a, b2MulSV(s, b)); }
B2_INLINE b2Vec2 b2MulSub(b2Vec2 a, float s, b2Vec2 b) { return b2Sub(a, b2MulSV(s, b)); }
B2_INLINE b2Vec2 b2Lerp(b2Vec2 a, b2Vec2 b, float t) { return b2MulAdd(b2MulSV(1 - t, a), t, b); }
B2_INLINE float b2Dot(b2Vec2 a, b2Vec2 b) { return a.x * b.x + a.y * b.y; }
B2_INLINE float b2Cross(b2Vec2 a, b2Vec2 b) { return a.x * b.y - a.y * b.x; }

/// A quarter turn anticlockwise.
B2_INLINE b2Vec2 b2LeftPerp(b2Vec2 v) { return B2_VEC2(-v.y, v.x); }
/// A quarter turn clockwise.
B2_INLINE b2Vec2 b2RightPerp(b2Vec2 v) { return B2_VEC2(v.y, -v.x); }
/// The cross products of a vector in the plane and one of length `s` along z.
B2_INLINE b2Vec2 b2CrossSV(float s, b2Vec2 v) { return b2MulSV(s, b2LeftPerp(v)); }
B2_INLINE b2Vec2 b2CrossVS(b2Vec2 v, float s) { return b2MulSV(s, b2RightPerp(v)); }

// These five work on each component.
B2_INLINE b2Vec2 b2Mul(b2Vec2 a, b2Vec2 b) { return B2_VEC2(a.x * b.x, a.y * b.y); }
B2_INLINE b2Vec2 b2Abs(b2Vec2 a) { return B2_VEC2(fabsf(a.x), fabsf(a.y)); }
B2_INLINE b2Vec2 b2Min(b2Vec2 a, b2Vec2 b) {
    return B2_VEC2(b2MinFloat(a.x, b.x), b2MinFloat(a.y, b.y));
}
B2_INLINE b2Vec2 b2Max(b2Vec2 a, b2Vec2 b) {
    return B2_VEC2(b2MaxFloat(a.x, b.x), b2MaxFloat(a.y, b.y));
}
B2_INLINE b2Vec2 b2Clamp(b2Vec2 v, b2Vec2 low, b2Vec2 high) {
    return B2_VEC2(b2ClampFloat(v.x, low.x, high.x), b2ClampFloat(v.y, low.y, high.y));
}

B2_INLINE float b2LengthSquared(b2Vec2 v) { return b2Dot(v, v); }
B2_INLINE float b2Length(b2Vec2 v) { return sqrtf(b2LengthSquared(v)); }
B2_INLINE float b2DistanceSquared(b2Vec2 a, b2Vec2 b) { return b2LengthSquared(b2Sub(b, a)); }
B2_INLINE float b2Distance(b2Vec2 a, b2Vec2 b) { return b2Length(b2Sub(b, a)); }
B2_INLINE bool b2IsNormalized(b2Vec2 v) { return fabsf(b2Dot(v, v) - 1) < 100 * FLT_EPSILON; }

/// Stores a vector's length, and returns its direction: zero if it is too short to have one.
B2_INLINE b2Vec2 b2GetLengthAndNormalize(float* length, b2Vec2 v) {
    *length = b2Length(v);
    return *length < FLT_EPSILON ? B2_VEC2(0, 0) : b2MulSV(1 / *length, v);
}

/// A vector's direction: zero if it is too short to have one.
B2_INLINE b2Vec2 b2Normalize(b2Vec2 v) {
    float length;
    return b2GetLengthAndNormalize(&length, v);
}

// ---- Rotations ----

B2_INLINE b2Rot b2MakeRot(float radians) {
    b2CosSin both = b2ComputeCosSin(radians);
    return B2_LITERAL(b2Rot){both.cosine, both.sine};
}

B2_INLINE float b2Rot_GetAngle(b2Rot q) { return b2Atan2(q.s, q.c); }
B2_INLINE b2Vec2 b2Rot_GetXAxis(b2Rot q) { return B2_VEC2(q.c, q.s); }
B2_INLINE b2Vec2 b2Rot_GetYAxis(b2Rot q) { return B2_VEC2(-q.s, q.c); }
B2_INLINE bool b2IsNormalizedRot(b2Rot q) { return fabsf(q.c * q.c + q.s * q.s - 1) < 0.0006f; }

B2_INLINE b2Rot b2NormalizeRot(b2Rot q) {
    float length = b2Length(b2Rot_GetXAxis(q)), scale = length > 0 ? 1 / length : 0;
    return B2_LITERAL(b2Rot){scale * q.c, scale * q.s};
}

B2_INLINE b2Vec2 b2RotateVector(b2Rot q, b2Vec2 v) {
    return b2MulAdd(b2MulSV(q.c, v), q.s, b2LeftPerp(v));
}

B2_INLINE b2Vec2 b2InvRotateVector(b2Rot q, b2Vec2 v) {
    return b2MulAdd(b2MulSV(q.c, v), q.s, b2RightPerp(v));
}

/// The sum of two rotations.
B2_INLINE b2Rot b2MulRot(b2Rot q, b2Rot r) {
    b2Vec2 axis = b2RotateVector(q, b2Rot_GetXAxis(r));
    return B2_LITERAL(b2Rot){axis.x, axis.y};
}

/// The rotation `r` less `q`.
B2_INLINE b2Rot b2InvMulRot(b2Rot q, b2Rot r) {
    b2Vec2 axis = b2InvRotateVector(q, b2Rot_GetXAxis(r));
    return B2_LITERAL(b2Rot){axis.x, axis.y};
}

/// The angle of `b` less that of `a`, from -pi to pi.
B2_INLINE float b2RelativeAngle(b2Rot b, b2Rot a) { return b2Rot_GetAngle(b2InvMulRot(a, b)); }

/// Turns a rotation on by a small angle.
B2_INLINE b2Rot b2IntegrateRotation(b2Rot q, float deltaAngle) {
    return b2NormalizeRot(b2MulRot(q, B2_LITERAL(b2Rot){1, deltaAngle}));
}

/// The rotation a fraction `t` of the short way from `q1` to `q2`.
B2_INLINE b2Rot b2NLerp(b2Rot q1, b2Rot q2, float t) {
    b2Vec2 axis = b2Lerp(b2Rot_GetXAxis(q1), b2Rot_GetXAxis(q2), t);
    return b2NormalizeRot(B2_LITERAL(b2Rot){axis.x, axis.y});
}

/// The spin that makes the small turn from `q1` to `q2` in `1 / inverseTime` seconds.
B2_INLINE float b2ComputeAngularVelocity(b2Rot q1, b2Rot q2, float inverseTime) {
    return inverseTime * b2InvMulRot(q1, q2).s;
}

// ---- Transforms and matrices ----

/// Takes a point from a local frame to the world.
B2_INLINE b2Vec2 b2TransformPoint(b2Transform t, b2Vec2 p) {
    return b2Add(b2RotateVector(t.q, p), t.p);
}

/// Takes a point from the world to a local frame.
B2_INLINE b2Vec2 b2InvTransformPoint(b2Transform t, b2Vec2 p) {
    return b2InvRotateVector(t.q, b2Sub(p, t.p));
}

/// The transform that applies `b` and then `a`.
B2_INLINE b2Transform b2MulTransforms(b2Transform a, b2Transform b) {
    return B2_LITERAL(b2Transform){b2TransformPoint(a, b.p), b2MulRot(a.q, b.q)};
}

/// The frame `b`, as seen from the frame `a`.
B2_INLINE b2Transform b2InvMulTransforms(b2Transform a, b2Transform b) {
    return B2_LITERAL(b2Transform){b2InvTransformPoint(a, b.p), b2InvMulRot(a.q, b.q)};
}

B2_INLINE b2Vec2 b2MulMV(b2Mat22 m, b2Vec2 v) { return b2MulAdd(b2MulSV(v.x, m.cx), v.y, m.cy); }

/// The vector that `m` takes to `b`, by Cramer's rule: zero if the matrix is singular.
B2_INLINE b2Vec2 b2Solve22(b2Mat22 m, b2Vec2 b) {
    float determinant = b2Cross(m.cx, m.cy), scale = determinant != 0 ? 1 / determinant : 0;
    return b2MulSV(scale, B2_VEC2(b2Cross(b, m.cy), b2Cross(m.cx, b)));
}

/// The inverse of a matrix: zero if it is singular.
B2_INLINE b2Mat22 b2GetInverse22(b2Mat22 m) {
    return B2_LITERAL(b2Mat22){b2Solve22(m, B2_VEC2(1, 0)), b2Solve22(m, B2_VEC2(0, 1))};
}

// ---- Boxes and planes ----

/// Whether all of `b` lies in `a`.
B2_INLINE bool b2AABB_Contains(b2AABB a, b2AABB b) {
    return a.lowerBound.x <= b.lowerBound.x && b.upperBound.x <= a.upperBound.x &&
           a.lowerBound.y <= b.lowerBound.y && b.upperBound.y <= a.upperBound.y;
}

B2_INLINE bool b2AABB_Overlaps(b2AABB a, b2AABB b) {
    return a.lowerBound.x <= b.upperBound.x && b.lowerBound.x <= a.upperBound.x &&
           a.lowerBound.y <= b.upperBound.y && b.lowerBound.y <= a.upperBound.y;
}

B2_INLINE b2Vec2 b2AABB_Center(b2AABB a) {
    return b2MulSV(0.5f, b2Add(a.lowerBound, a.upperBound));
}

/// Half the width and half the height.
B2_INLINE b2Vec2 b2AABB_Extents(b2AABB a) {
    return b2MulSV(0.5f, b2Sub(a.upperBound, a.lowerBound));
}

B2_INLINE b2AABB b2AABB_Union(b2AABB a, b2AABB b) {
    return B2_LITERAL(b2AABB){b2Min(a.lowerBound, b.lowerBound), b2Max(a.upperBound, b.upperBound)};
}

/// The box around circles of one radius at `count` points, of which there must be some.
B2_INLINE b2AABB b2MakeAABB(const b2Vec2* points, int count, float radius) {
    B2_ASSERT(count > 0);
    b2Vec2 low = points[0], high = low, margin = {radius, radius};
    while (--count > 0) {
        low = b2Min(low, points[count]);
        high = b2Max(high, points[count]);
    }
    return B2_LITERAL(b2AABB){b2Sub(low, margin), b2Add(high, margin)};
}

/// How far a point is in front of a plane.
B2_INLINE float b2PlaneSeparation(b2Plane plane, b2Vec2 point) {
    return b2Dot(plane.normal, point) - plane.offset;
}

#undef B2_VEC2

#ifdef __cplusplus
inline b2Vec2 operator+(b2Vec2 a, b2Vec2 b) { return b2Add(a, b); }
inline b2Vec2 operator-(b2Vec2 a, b2Vec2 b) { return b2Sub(a, b); }
inline b2Vec2 operator-(b2Vec2 a) { return b2Neg(a); }
inline b2Vec2 operator*(float s, b2Vec2 v) { return b2MulSV(s, v); }
inline b2Vec2 operator*(b2Vec2 v, float s) { return b2MulSV(s, v); }
inline void operator+=(b2Vec2& a, b2Vec2 b) { a = a + b; }
inline void operator-=(b2Vec2& a, b2Vec2 b) { a = a - b; }
inline void operator*=(b2Vec2& a, float s) { a = a * s; }
inline bool operator==(b2Vec2 a, b2Vec2 b) { return a.x == b.x && a.y == b.y; }
inline bool operator!=(b2Vec2 a, b2Vec2 b) { return !(a == b); }
#endif

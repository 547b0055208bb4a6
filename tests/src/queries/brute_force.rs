//! Each query must find just what a test of every shape finds.

use physics::*;

use super::random_world::for_each_state;
use crate::shapes::oracle::Solid;
use crate::support::*;

const QUERIES: usize = 60;

fn sorted_ids<'w>(shapes: impl Iterator<Item = ShapeRef<'w>>) -> Vec<ShapeId> {
    let mut ids: Vec<_> = shapes.map(|shape| shape.id()).collect();
    ids.sort();
    ids
}

#[test]
fn rays_hit_what_lies_along_them() {
    let (mut hits, mut total) = (Vec::new(), 0);
    for_each_state(|scene| {
        for _ in 0..QUERIES {
            let (origin, way, filter) = (scene.point(), scene.translation(), scene.query_filter());
            let enter = |shape: ShapeRef| {
                let at = shape.transform();
                let local_way = at.rotation.inverse() * way;
                let hit = shape.geometry().cast_ray(at.local_point(origin), local_way, 1.0)?;
                Some((hit.fraction, shape.id()))
            };
            let mut expected: Vec<_> = scene.visible(filter).filter_map(enter).collect();
            expected.sort_by(|a, b| a.0.total_cmp(&b.0));

            let world = &scene.world;
            world.cast_ray_all(origin, way, &filter, &mut hits).unwrap();
            assert_eq!(hits.iter().map(|it| (it.fraction, it.shape)).collect::<Vec<_>>(), expected);
            assert_eq!(world.cast_ray_closest(origin, way, &filter), Ok(hits.first().copied()));
            for hit in &hits {
                let shape = world.shape(hit.shape).unwrap();
                assert_eq!((hit.body, hit.user_data), (shape.body(), shape.user_data()));
                assert_eq!(shape.cast_ray(origin, way), Ok(Some(*hit)));
                assert_near(hit.point, origin + hit.fraction * way, 0.01);
                assert!(hit.normal.is_normalized() && hit.normal.dot(way) <= 0.0);
            }

            let mut calls = 0;
            let stop = |_| {
                calls += 1;
                CastControl::Stop
            };
            world.cast_ray(origin, way, &filter, stop).unwrap();
            assert_eq!(calls, hits.len().min(1));
            total += hits.len();
        }
    });
    assert!(total > 1000, "only {total} hits");
}

#[test]
fn cast_shapes_hit_what_lies_along_them() {
    let mut total = 0;
    for_each_state(|scene| {
        for _ in 0..QUERIES / 2 {
            let ((probe, pose), way) = (scene.probe(), scene.translation());
            let filter = scene.query_filter();
            let touch = |shape: ShapeRef| {
                let (target, at) = (&shape.geometry(), shape.transform());
                let hit =
                    collide::cast_shape(&probe, pose, way, target, at, 1.0, Tolerance::DEFAULT);
                hit.map(|hit| (hit.fraction, shape.id(), hit.point, hit.initial_overlap))
            };
            let expected: Vec<_> = scene.visible(filter).filter_map(touch).collect();

            let summary = |hit: ShapeHit| (hit.fraction, hit.shape, hit.point, hit.initial_overlap);
            let mut hits = Vec::new();
            let collect = |hit| {
                hits.push(summary(hit));
                CastControl::Continue
            };
            scene.world.cast_shape(probe, pose, way, &filter, collect).unwrap();
            hits.sort_by_key(|hit| hit.1);
            assert_eq!(hits, expected);

            let closest = scene.world.cast_shape_closest(probe, pose, way, &filter).unwrap();
            assert_eq!(
                closest.map(summary),
                hits.iter().copied().min_by(|a, b| a.0.total_cmp(&b.0))
            );
            total += hits.len();
        }
    });
    assert!(total > 1000, "only {total} hits");
}

#[test]
fn points_and_shapes_overlap_what_they_share_a_point_with() {
    let mut totals = [0; 2];
    for_each_state(|scene| {
        for _ in 0..QUERIES {
            let ((probe, pose), filter) = (scene.probe(), scene.query_filter());
            let found = sorted_ids(scene.world.overlap_point(pose.position, &filter).unwrap());
            let expected = scene.visible(filter).filter(|it| it.contains_point(pose.position));
            assert_eq!(found, sorted_ids(expected));
            totals[0] += found.len();

            let found = sorted_ids(scene.world.overlap_shape(probe, pose, &filter).unwrap());
            let meets =
                |it: &ShapeRef| collide::overlap(&it.geometry(), it.transform(), &probe, pose);
            assert_eq!(found, sorted_ids(scene.visible(filter).filter(meets)));
            totals[1] += found.len();
        }
    });
    assert!(totals.iter().all(|&total| total > 100), "only {totals:?} overlaps");
}

#[test]
fn boxes_overlap_shapes_and_not_their_bounds() {
    let mut total = 0;
    for_each_state(|scene| {
        for _ in 0..QUERIES / 4 {
            let (corner, filter) = (scene.point(), scene.query_filter());
            let aabb = Aabb::new(corner, corner + scene.translation().clamp_length_max(500.0));
            let Aabb { min, max } = aabb;
            let corners = [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)];
            let solid = Solid { points: corners.map(|it| it.as_dvec2()).into(), radius: 0.0 };

            let found = sorted_ids(scene.world.overlap_aabb(aabb, &filter).unwrap());
            let mut confirmed = 0;
            for shape in scene.visible(filter) {
                let gap = solid.separation(&Solid::new(&shape.geometry(), shape.transform()));
                let is_found = found.contains(&shape.id());
                assert!(is_found == (gap <= 0.0) || gap.abs() < 1e-3, "{shape:?} is {gap} away");
                confirmed += usize::from(is_found);
            }
            assert_eq!(confirmed, found.len());
            total += confirmed;
        }
    });
    assert!(total > 1000, "only {total} overlaps");
}

#[test]
fn neighbors_are_ranked_by_the_distance_to_their_surface() {
    let (mut found, mut total) = (Vec::new(), 0);
    for_each_state(|scene| {
        for _ in 0..2 * QUERIES {
            let point = scene.point() + scene.pick(&[0.0, 0.0, 0.0, 100.0]);
            let range = scene.pick(&[0.0, 1.0, 4.0, 12.0, f32::INFINITY]);
            let (count, filter) = (scene.pick(&[0, 1, 3, 20, usize::MAX]), scene.query_filter());
            let world = &scene.world;

            let mut all: Vec<_> =
                world.within_radius(point, f32::INFINITY, &filter).unwrap().collect();
            all.sort_by_key(|it| it.shape);
            assert_eq!(all.len(), scene.visible(filter).count());
            for (it, shape) in all.iter().zip(scene.visible(filter)) {
                assert_eq!((it.shape, it.body), (shape.id(), shape.body()));
                assert_eq!(it.user_data, shape.user_data());
                assert_near(it.point, shape.closest_point(point), 2e-3);
                assert_near(it.distance, it.point.distance(point), 2e-3);
            }

            all.retain(|it| it.distance <= range);
            let mut within: Vec<_> = world.within_radius(point, range, &filter).unwrap().collect();
            within.sort_by_key(|it| it.shape);
            assert_eq!(within, all);

            all.sort_by(|a, b| a.distance.total_cmp(&b.distance));
            assert_eq!(world.closest_point(point, range, &filter), Ok(all.first().copied()));
            let accept = |it: &Neighbor| !it.user_data.is_multiple_of(3);
            all.retain(accept);
            assert_eq!(world.nearest(point, range, &filter, accept), Ok(all.first().copied()));
            all.truncate(count);
            world.k_nearest(point, range, count, &filter, accept, &mut found).unwrap();
            assert_eq!(found, all);
            total += found.len();
        }
    });
    assert!(total > 1000, "only {total} neighbours");
}

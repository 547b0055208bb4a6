//! The player's orders that units have yet to finish, for drawing. The game tells only their goals.

use physics::Vec2;
use throng_demo::actors::{Cargo, Pose};
use throng_demo::{Game, Order, UnitId};

use super::Selection;

/// The ticks after an order by which its units have it: one to send it, and one to deliver it.
const DELIVERY_TICKS: u64 = 2;

/// Units that have had the same orders since their last unqueued one.
#[derive(Clone, Default)]
struct Itinerary {
    units: Vec<UnitId>,
    /// Each with the tick at which it was given.
    orders: Vec<(Order, u64)>,
}

/// Some selected units, and where they go in turn.
pub struct Route {
    pub units: Vec<UnitId>,
    /// The order is `None` if the computer gave it. The place is in metres.
    pub waypoints: Vec<(Option<Order>, Vec2)>,
}

#[derive(Default)]
pub struct Itineraries(Vec<Itinerary>);

impl Itineraries {
    pub fn record(&mut self, selection: &Selection, order: Order, is_queued: bool, tick: u64) {
        let (mut ordered, mut known) = (Vec::new(), Selection::default());
        for itinerary in &mut self.0 {
            let units: Vec<_> =
                itinerary.units.extract_if(.., |it| selection.contains(*it)).collect();
            if is_queued {
                known.extend(units.iter().copied());
                ordered.push(Itinerary { units, orders: itinerary.orders.clone() });
            }
        }
        let units = selection.units().iter().copied().filter(|&it| !known.contains(it)).collect();
        ordered.push(Itinerary { units, orders: Vec::new() });
        ordered.iter_mut().for_each(|itinerary| itinerary.orders.push((order, tick)));
        self.0.extend(ordered);
        self.0.retain(|itinerary| !itinerary.units.is_empty());
    }

    /// The routes of the selected units.
    pub fn routes(&self, game: &Game, selection: &Selection) -> Vec<Route> {
        let (mut routes, mut known) = (Vec::new(), Selection::default());
        for Itinerary { units, orders } in &self.0 {
            let units: Vec<_> =
                units.iter().copied().filter(|&it| selection.contains(it)).collect();
            known.extend(units.iter().copied());
            if !units.is_empty() {
                routes.push(Route { waypoints: waypoints(game, &units, orders), units });
            }
        }
        let others: Vec<_> =
            selection.units().iter().copied().filter(|&it| !known.contains(it)).collect();
        let lone_goal = |goal| Route { units: Vec::new(), waypoints: vec![(None, goal)] };
        routes.extend(game.goals(&others).into_iter().map(lone_goal));
        routes
    }
}

fn waypoints(game: &Game, units: &[UnitId], orders: &[(Order, u64)]) -> Vec<(Option<Order>, Vec2)> {
    let has_goal = |order: &Order| !matches!(order, Order::Hold | Order::Stop);
    let is_delivered = |tick: u64| game.ticks() >= tick + DELIVERY_TICKS;
    let (delivered, pending) = orders.split_at(orders.partition_point(|it| is_delivered(it.1)));
    let with_goals = |orders: &[(Order, u64)]| -> Vec<Order> {
        orders.iter().map(|it| it.0).filter(has_goal).collect()
    };
    // Orders are finished in turn, so the goals that are left belong to the last ones.
    let (delivered, goals) = (with_goals(delivered), game.goals(units));
    let unfinished = &delivered[delivered.len().saturating_sub(goals.len())..];
    // The game moves a goal to the nearest open place.
    let nearest_goal = |point: Vec2| {
        goals.iter().copied().min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    };
    let unfinished = unfinished.iter().map(|&order| match order {
        Order::Move(point) | Order::AttackMove(point) => (order, nearest_goal(point)),
        _ => (order, place_of(game, order)),
    });
    let pending = with_goals(pending).into_iter().map(|order| (order, place_of(game, order)));
    unfinished.chain(pending).filter_map(|(order, place)| Some((Some(order), place?))).collect()
}

/// Where an order leads now. A box that is home has no place.
fn place_of(game: &Game, order: Order) -> Option<Vec2> {
    match order {
        Order::Move(point) | Order::AttackMove(point) => Some(point),
        Order::Carry(id) => {
            let mut boxes = game.entities().query::<(&Cargo, &Pose)>();
            boxes.iter().find(|(cargo, _)| cargo.id() == id).map(|(_, it)| it.current().position)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use throng_demo::actors::{UnitKind, Weight};
    use throng_demo::map::Map;
    use throng_demo::{CargoId, Layout, Team};

    use super::*;

    #[test]
    fn waypoints_show_at_once_go_when_reached_and_follow_their_box() {
        let rows = format!("{}\n", ".".repeat(80)).repeat(30);
        let map =
            Map::from_bytes(format!("type octile\nheight 30\nwidth 80\nmap\n{rows}").as_bytes());
        let mut layout = Layout::new([Vec2::new(6.0, 15.0), Vec2::new(74.0, 15.0)]);
        layout.units =
            [13.0, 15.0, 17.0].map(|y| (Team::Blue, UnitKind::Brute, Vec2::new(30.0, y))).into();
        let box_start = Vec2::new(55.0, 15.0);
        layout.cargo.push((Weight::Light, physics::Transform::from_position(box_start)));
        let mut game = Game::with_layout(map.unwrap(), layout).unwrap();

        let (mut selection, mut itineraries) = (Selection::default(), Itineraries::default());
        selection.extend((0..3).map(UnitId));
        let (halfway, carry) = (Vec2::new(42.0, 15.0), Order::Carry(CargoId(0)));
        for order in [Order::Move(halfway), carry] {
            game.queue(selection.units(), order).unwrap();
            itineraries.record(&selection, order, true, 0);
        }
        let waypoints = |game: &Game| itineraries.routes(game, &selection).remove(0).waypoints;
        assert_eq!(
            waypoints(&game),
            [(Some(Order::Move(halfway)), halfway), (Some(carry), box_start)]
        );

        let mut counts = vec![2];
        while place_of(&game, carry).unwrap().x > 40.0 {
            assert!(game.ticks() < 3600, "the box is not being carried");
            game.update().unwrap();
            game.step_physics().unwrap();
            assert_eq!(
                waypoints(&game).last(),
                Some(&(Some(carry), place_of(&game, carry).unwrap()))
            );
            counts.push(waypoints(&game).len());
        }
        counts.dedup();
        assert_eq!(counts, [2, 1]);
    }
}

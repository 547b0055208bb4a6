//! Two peers play one match over a slow link, and never wait for each other.
//!
//! Each predicts that the other has given no new order. When one arrives late, it rolls back to the
//! last confirmed state and simulates the ticks since then again. In the end their worlds, and that
//! of a spectator who joined from a snapshot, are bit-identical.

use std::collections::VecDeque;

use physics::{BodyDef, BodyType, Circle, Drive, Error, ShapeDef, Vec2, World, WorldDef};

const TICKS: usize = 600;
/// How many ticks an order takes to reach the other peer.
const DELAYS: [usize; 2] = [4, 9];

/// Where a player sends its army in one tick, if anywhere new.
type Order = Option<Vec2>;

fn battlefield() -> Result<World, Error> {
    let mut world = World::new(&WorldDef::default().gravity([0.0, 0.0]))?;
    for number in 0..400_u16 {
        let (team, rank, file) = (number % 2, number / 40, number / 2 % 20);
        let side = if team == 0 { -1.0 } else { 1.0 };
        let unit = BodyDef::new(BodyType::Dynamic)
            .position([side * (5.0 + 1.1 * f32::from(rank)), 1.1 * f32::from(file) - 10.0])
            .fixed_rotation(true)
            .drive(Drive::new(10.0))
            .user_data(team.into());
        let unit = world.create_body(&unit)?;
        world.create_shape(unit, &ShapeDef::default(), Circle::new([0.0, 0.0], 0.5)?)?;
    }
    Ok(world)
}

/// Simulates one tick of the game. It reads nothing but the world and the orders.
fn tick(world: &mut World, orders: [Order; 2]) -> Result<(), Error> {
    world.steer(|unit| {
        let goal = orders[unit.user_data() as usize]?;
        Some((goal - unit.position()).clamp_length_max(3.0))
    })?;
    world.step(1.0 / 60.0, 4)
}

/// One player's copy of the match.
struct Peer {
    player: usize,
    /// The state after every tick for which both players' orders are known.
    confirmed: World,
    /// The state that is shown: `confirmed`, simulated on through `predicted_orders`.
    predicted: World,
    /// The orders of the ticks since `confirmed`.
    predicted_orders: VecDeque<[Order; 2]>,
    rollbacks: u32,
}

impl Peer {
    fn new(player: usize) -> Result<Self, Error> {
        let confirmed = battlefield()?;
        Ok(Self {
            player,
            predicted: confirmed.clone(),
            confirmed,
            predicted_orders: VecDeque::new(),
            rollbacks: 0,
        })
    }

    /// Plays a tick with this peer's own order, at once.
    fn play(&mut self, order: Order) -> Result<(), Error> {
        let mut orders = [None; 2];
        orders[self.player] = order;
        self.predicted_orders.push_back(orders);
        tick(&mut self.predicted, orders)
    }

    /// Takes the other player's order for the oldest unconfirmed tick, and rolls back if it was
    /// mispredicted.
    fn receive(&mut self, order: Order) -> Result<(), Error> {
        let mut orders = self.predicted_orders.pop_front().expect("this peer has played that tick");
        let prediction = std::mem::replace(&mut orders[1 - self.player], order);
        tick(&mut self.confirmed, orders)?;
        if prediction != order {
            self.rollbacks += 1;
            self.predicted.clone_from(&self.confirmed);
            self.predicted_orders
                .iter()
                .try_for_each(|&orders| tick(&mut self.predicted, orders))?;
        }
        Ok(())
    }
}

fn main() -> Result<(), Error> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut click = || (rng.u32(..30) == 0).then(|| 20.0 * Vec2::new(rng.f32(), rng.f32()) - 10.0);
    let orders: Vec<[Order; 2]> = (0..TICKS).map(|_| [click(), click()]).collect();

    let mut peers = [Peer::new(0)?, Peer::new(1)?];
    let mut save = Vec::new();
    for now in 0..TICKS + DELAYS[1] {
        for (peer, delay) in peers.iter_mut().zip(DELAYS) {
            if let Some(given) = orders.get(now) {
                peer.play(given[peer.player])?;
            }
            if let Some(sent) = now.checked_sub(delay).and_then(|then| orders.get(then)) {
                peer.receive(sent[1 - peer.player])?;
            }
        }
        if now + 1 == TICKS / 2 + DELAYS[0] {
            save = peers[0].confirmed.snapshot();
        }
    }

    let mut spectator = World::from_snapshot(&save)?;
    orders[TICKS / 2..].iter().try_for_each(|&orders| tick(&mut spectator, orders))?;
    let hash = spectator.state_hash();
    println!("spectator: {hash:016x}, from {} bytes at half time", save.len());
    for Peer { player, predicted, rollbacks, .. } in &peers {
        println!("player {player}:  {:016x}, after {rollbacks} rollbacks", predicted.state_hash());
        assert_eq!(predicted.state_hash(), hash);
    }
    Ok(())
}

#[test]
fn the_peers_end_in_the_same_state() -> Result<(), Error> {
    main()
}

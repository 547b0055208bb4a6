//! Every call of `throng-nav`, with random arguments, between edits to the world that it steers.

use physics::*;
use throng_nav::{Navigator, OrderDef, OrderId, Terrain, Tile};

use super::generator::Generator;
use super::libraries::{Answer, Game, play_sequences};

const MAX_UNITS: usize = 24;

#[derive(Clone)]
struct Battle {
    world: World,
    navigator: Navigator,
    /// All that were ever issued.
    bodies: Vec<BodyId>,
    orders: Vec<OrderId>,
}

fn tile(g: &mut Generator) -> Tile {
    g.pick(&[Tile::OPEN, Tile::OPEN, Tile::SOLID, Tile::RAMP]).cost(g.pick(&[0, 1, 1, 1, 7, 255]))
}

/// Up to three sectors on a side, of any density of walls, and sometimes with a second layer.
pub fn terrain(g: &mut Generator) -> Terrain {
    let [width, height] = [(); 2].map(|()| g.rng.usize(1..40));
    let (tile_size, walls) = (g.pick(&[0.25, 1.0, 1.0, 3.0]), g.pick(&[0.0, 0.05, 0.3, 0.9]));
    let mut terrain =
        Terrain::from_tiles(width, height, tile_size, |_, _| g.rng.f32() < walls).unwrap();
    if g.flip() {
        let deck = |x, _| [Tile::RAMP, Tile::OPEN, Tile::OPEN, Tile::SOLID][x / 3 % 4];
        terrain.add_layer(Levels::UPPER, deck).unwrap();
    }
    terrain
}

impl Battle {
    /// On the terrain, or a little outside it.
    fn place(&self, g: &mut Generator) -> Vec2 {
        let terrain = self.navigator.terrain();
        let sides = [terrain.width(), terrain.height()].map(|it| it as f32 * terrain.tile_size());
        sides.map(|side| g.number(-1.0, side + 1.0)).into()
    }

    fn body(&self, g: &mut Generator) -> BodyId {
        g.id(self.world.bodies().map(|it| it.id()).collect(), &self.bodies)
    }

    fn units(&self, g: &mut Generator) -> Vec<BodyId> {
        (0..g.pick(&[0, 1, 1, 3, 12])).map(|_| self.body(g)).collect()
    }

    fn order(&self, g: &mut Generator) -> Result<OrderId, &'static str> {
        let age = g.rng.usize(..4);
        self.orders.iter().rev().nth(age).copied().ok_or("there is no such order yet")
    }

    fn order_def(&self, g: &mut Generator) -> OrderDef {
        let goals: Vec<_> = (0..g.pick(&[0, 1, 1, 1, 3])).map(|_| self.place(g)).collect();
        g.vary(
            OrderDef::nearest_of(goals),
            &[
                |it, g| it.goal_levels(g.levels()),
                |it, g| it.use_ramps(g.flip()),
                |it, g| it.range(g.amount(5.0)),
                |it, g| it.patience(g.amount(2.0)),
                |it, g| it.radius(g.amount(2.0)),
            ],
        )
    }

    fn spawn(&mut self, g: &mut Generator) -> Answer {
        let body = BodyDef::new(BodyType::Dynamic).position(self.place(g)).drive(g.drive());
        let body = body.fixed_rotation(g.flip()).push_class(g.class());
        let shape = ShapeDef::default().levels(g.pick(&[Levels::GROUND, Levels::UPPER]));
        self.bodies.extend(self.world.create_bodies(&[(body, shape, g.geometry()?)])?);
        Ok(String::new())
    }

    fn edit_body(&mut self, g: &mut Generator) -> Answer {
        let body = self.body(g);
        match g.rng.u32(..5) {
            0 => self.world.destroy_body(body)?,
            1 => self.world.body_mut(body)?.set_type(g.body_type())?,
            2 => self.world.body_mut(body)?.set_drive(g.flip().then(|| g.drive()))?,
            3 => self.navigator.set_paused(self.world.body(body)?.id(), g.flip()),
            _ => {
                let place = self.place(g);
                self.world.body_mut(body)?.set_transform(place, 0.0)?;
            }
        }
        Ok(String::new())
    }

    fn tick(&mut self, g: &mut Generator) -> Answer {
        self.navigator.update(&mut self.world).expect("an update never fails");
        self.world.step(g.pick(&[0.0, 1.0 / 60.0, 0.05, 0.1]), 2).unwrap();
        let statuses: Vec<_> = self.bodies.iter().map(|&it| self.navigator.status(it)).collect();
        let counts = [self.navigator.order_count(), self.navigator.field_count()];
        Ok(format!("{:?} {statuses:?} {counts:?}", self.navigator.events()))
    }
}

impl Game for Battle {
    fn new(g: &mut Generator) -> Self {
        let mut world = World::new(&WorldDef::default().gravity([0.0, 0.0])).unwrap();
        world.set_push_rules(PushRules::for_teams(2));
        let navigator = Navigator::new(terrain(g));
        Self { world, navigator, bodies: Vec::new(), orders: Vec::new() }
    }

    fn call(&mut self, g: &mut Generator) -> Answer {
        let (width, height) = (self.navigator.terrain().width(), self.navigator.terrain().height());
        let (x, y) = (g.rng.usize(..=width), g.rng.usize(..=height));
        match g.rng.u32(..26) {
            0..3 if self.world.poses().len() < MAX_UNITS => return self.spawn(g),
            0..5 => return self.edit_body(g),
            5 | 6 => {
                let (units, goal) = (self.units(g), self.place(g));
                self.orders.push(self.navigator.move_to(
                    &self.world,
                    &units,
                    goal,
                    g.amount(9.0),
                )?);
            }
            7 => self.orders.push(self.navigator.create_order(&self.order_def(g))?),
            8 | 9 => {
                let (units, order) = (self.units(g), self.order(g)?);
                self.navigator.assign(&self.world, &units, order, g.amount(9.0))?;
            }
            10 => self.navigator.release_order(self.order(g)?)?,
            11 => {
                let units = self.units(g);
                self.navigator.stop(&mut self.world, &units)?;
            }
            12 => self.navigator.set_solid(x, y, g.flip())?,
            13 => self.navigator.set_tile(g.rng.usize(..3), x, y, tile(g))?,
            14 if g.flip() => self.navigator.prepare(g.amount(2.0))?,
            14 => self.navigator.set_work_rate(g.pick(&[0, 1, 6000, 600_000, u32::MAX]))?,
            15 => {
                let (order, point) = (self.order(g)?, self.place(g));
                let course = self.navigator.course(order, point, g.levels(), g.amount(2.0))?;
                return Ok(format!("{course:?}"));
            }
            16 => {
                let (def, from) = (self.order_def(g), self.place(g));
                let radius = def.radius.unwrap_or_else(|| g.amount(2.0));
                let levels = self.navigator.terrain().levels_at(from, g.levels());
                let path = self.navigator.find_path(&def, from, levels, radius)?;
                assert!(path.points.iter().all(|point| point.is_finite()));
                return Ok(format!("{path:?}"));
            }
            _ => return self.tick(g),
        }
        Ok(String::new())
    }

    fn hashes(&self) -> Vec<u64> {
        self.world.validate().unwrap();
        vec![self.world.state_hash(), self.navigator.state_hash()]
    }

    fn renew(&mut self, original: &Self, g: &mut Generator) {
        self.clone_from(original);
        if !g.one_in(4) {
            self.navigator = Navigator::from_snapshot(&original.navigator.snapshot()).unwrap();
        }
    }
}

#[test]
fn no_sequence_of_calls_breaks_a_navigator() {
    // Seed 50 saves a unit whose drive has a force of −0.
    play_sequences::<Battle>((0..20).chain([50]));
}

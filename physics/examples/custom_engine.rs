//! The loop of an engine that has its own entities and renderer: fixed ticks under uneven frames,
//! interpolated poses, events matched to entities by user data, and debug drawing.

use physics::{
    BodyDef, BodyType, Circle, DebugDraw, DrawOptions, DrawRole, Error, FixedTimestep, Geometry,
    Polygon, ShapeDef, Transform, Vec2, World, WorldDef,
};

/// A game object. Its index in `Engine::entities` is the user data of its body and of its shape.
struct Entity {
    name: &'static str,
    previous: Transform,
    current: Transform,
}

struct Engine {
    world: World,
    clock: FixedTimestep,
    entities: Vec<Entity>,
}

impl Engine {
    fn spawn(
        &mut self,
        name: &'static str,
        body: BodyDef,
        geometry: impl Into<Geometry>,
    ) -> Result<usize, Error> {
        let index = self.entities.len();
        let shape = ShapeDef::default().contact_events(true).user_data(index as u64);
        let body = self.world.create_body(&body.user_data(index as u64))?;
        self.world.create_shape(body, &shape, geometry)?;
        let pose = self.world.body(body)?.transform();
        self.entities.push(Entity { name, previous: pose, current: pose });
        Ok(index)
    }

    fn frame(&mut self, seconds: f32) -> Result<(), Error> {
        (0..self.clock.advance(seconds)?).try_for_each(|_| self.tick())
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.world.step(self.clock.dt(), 4)?;

        for moved in self.world.moved_bodies() {
            let entity = &mut self.entities[moved.user_data as usize];
            // A sleeping body is not reported again, so make both poses equal, or it would keep
            // being interpolated between them.
            entity.previous = if moved.fell_asleep { moved.transform } else { entity.current };
            entity.current = moved.transform;
        }

        // The next step replaces the events, so read them in every tick and not in every frame.
        let name = |user_data: u64| self.entities[user_data as usize].name;
        for event in self.world.contact_events().begin() {
            println!("the {} meets the {}", name(event.user_data_b), name(event.user_data_a));
        }
        Ok(())
    }

    /// Where to draw an entity: between its last two ticks.
    fn pose(&self, entity: usize) -> Transform {
        let Entity { previous, current, .. } = self.entities[entity];
        previous.lerp(current, self.clock.alpha())
    }
}

/// A text-mode renderer, which shows 16 m by 4 m.
struct Terminal([[char; 64]; 8]);

impl DebugDraw for Terminal {
    fn circle(&mut self, center: Vec2, radius: f32, role: DrawRole) {
        for spoke in 0..32 {
            let frame = Transform::new(center, spoke as f32 * std::f32::consts::TAU / 32.0);
            self.point(frame.world_point([radius, 0.0]), role);
        }
    }

    fn polygon(&mut self, vertices: &[Vec2], _radius: f32, role: DrawRole) {
        for (&a, &b) in vertices.iter().zip(vertices.iter().cycle().skip(1)) {
            self.segment(a, b, role);
        }
    }

    fn segment(&mut self, a: Vec2, b: Vec2, role: DrawRole) {
        (0..=64).for_each(|dot| self.point(a.lerp(b, dot as f32 / 64.0), role));
    }

    fn point(&mut self, at: Vec2, role: DrawRole) {
        let (column, row) = (4.0 * (at.x + 8.0), 2.0 * (3.4 - at.y));
        if (0.0..64.0).contains(&column) && (0.0..8.0).contains(&row) {
            self.0[row as usize][column as usize] =
                if role == DrawRole::Static { '=' } else { '#' };
        }
    }
}

fn main() -> Result<(), Error> {
    let (world, clock) = (World::new(&WorldDef::default())?, FixedTimestep::new(30.0)?);
    let mut engine = Engine { world, clock, entities: Vec::new() };
    let dynamic = |x, y| BodyDef::new(BodyType::Dynamic).position([x, y]);
    engine.spawn(
        "ground",
        BodyDef::default().position([0.0, -0.7]),
        Polygon::make_box(8.0, 0.5)?,
    )?;
    engine.spawn("crate", dynamic(1.0, 1.5), Polygon::make_square(1.0)?)?;
    let thrown = dynamic(-7.0, 3.0).linear_velocity([5.0, 0.0]);
    let ball = engine.spawn("ball", thrown, Circle::new([0.0, 0.0], 1.0)?)?;

    for (frame, seconds) in [0.007, 0.016, 0.045].into_iter().cycle().take(120).enumerate() {
        engine.frame(seconds)?;
        if frame % 20 == 10 {
            println!("frame {frame} draws the ball at {:.2}", engine.pose(ball).position);
        }
    }

    let mut terminal = Terminal([[' '; 64]; 8]);
    engine.world.draw(&mut terminal, &DrawOptions::default());
    for row in terminal.0 {
        println!("{}", String::from_iter(row).trim_end());
    }
    Ok(())
}

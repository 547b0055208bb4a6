use physics::{BodyDef, BodyType, Circle, Drive, World, WorldDef};
use serde::Serialize;
use throng_actors::{Actor, ActorDef, ActorWorld, Address, Context, Event, Receive, Result, State};

pub fn world_at<S: State>(tick_rate: f32, shared: S) -> ActorWorld<S> {
    let physics = World::new(&WorldDef::default().gravity([0.0, 0.0])).unwrap();
    ActorWorld::new(physics, shared, tick_rate).unwrap()
}

pub fn world() -> ActorWorld {
    world_at(60.0, ())
}

pub fn play<S: State>(world: &mut ActorWorld<S>, ticks: u32) {
    (0..ticks).for_each(|_| world.tick().unwrap());
}

pub fn unit_at(at: [f32; 2]) -> BodyDef {
    BodyDef::new(BodyType::Dynamic).position(at).fixed_rotation(true).drive(Drive::new(10.0))
}

pub fn circle() -> Circle {
    Circle::new([0.0, 0.0], 0.5).unwrap()
}

type Script = std::sync::Arc<dyn Fn(&mut Context<Probe>) -> Result + Send + Sync>;

/// An actor that notes what happens to it, and runs the scripts that it is sent.
#[derive(Clone, Default, Serialize)]
pub struct Probe {
    /// The ticks of its updates.
    pub updates: Vec<u64>,
    /// Each number that it was sent, and the tick in which that arrived.
    pub numbers: Vec<(u64, u32)>,
    #[serde(skip)]
    pub events: Vec<Event>,
}

#[derive(Clone, Serialize)]
pub enum Message {
    Number(u32),
    Run(#[serde(skip)] Script),
}

impl Actor for Probe {
    fn update(&mut self, cx: &mut Context<Self>) -> Result {
        self.updates.push(cx.ticks());
        Ok(())
    }

    fn on_event(&mut self, event: Event, _: &mut Context<Self>) -> Result {
        self.events.push(event);
        Ok(())
    }
}

impl Receive for Probe {
    type Message = Message;

    fn receive(&mut self, message: Message, cx: &mut Context<Self>) -> Result {
        match message {
            Message::Number(number) => self.numbers.push((cx.ticks(), number)),
            Message::Run(script) => script(cx)?,
        }
        Ok(())
    }
}

pub fn probe() -> ActorDef<Probe> {
    ActorDef::new(Probe::default())
}

/// Has a probe run `script` in the next tick.
pub fn run(
    world: &mut ActorWorld,
    probe: Address<Probe>,
    script: impl Fn(&mut Context<Probe>) -> Result + Send + Sync + 'static,
) {
    world.send(probe, Message::Run(std::sync::Arc::new(script)));
}

pub fn notes(world: &ActorWorld, probe: Address<Probe>) -> Probe {
    Probe::clone(&world.get(probe).unwrap())
}

pub fn hash(world: &ActorWorld) -> u64 {
    world.state_hash().unwrap()
}

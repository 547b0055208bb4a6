//! Rollback networking with `ggrs`. Two players each steer a squad, and shove boxes about.
//!
//! First `ggrs`'s sync test rolls the game back in every frame, and checks its hashes. Then two peers
//! play over loopback UDP, guess each other's input, roll back when they were wrong, and must end
//! with the same hash.

use std::error::Error;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use ggrs::{GgrsError, GgrsRequest, PlayerType, SessionBuilder, SessionState};
use physics::{
    BodyDef, BodyType, Circle, Drive, GroundFriction, Polygon, ShapeDef, Vec2, World, WorldDef,
};
use serde::Serialize;
use throng_actors::{Actor, ActorDef, ActorWorld, Context, Event, Parts, Receive, Result};

const FRAMES: i32 = 300;

/// The direction that a player holds, from -1 to 1 on each axis.
type Input = [i8; 2];

/// The shared data is both players' input.
type Game = ActorWorld<[Input; 2]>;

#[derive(Clone, Serialize)]
struct Pusher {
    player: usize,
}

impl Actor<[Input; 2]> for Pusher {
    fn update(&mut self, cx: &mut Context<Self, [Input; 2]>) -> Result {
        cx.set_target_velocity(cx.shared()[self.player].map(|axis| 4.0 * f32::from(axis)))?;
        cx.wake_within(0.05)
    }

    fn on_event(&mut self, event: Event, cx: &mut Context<Self, [Input; 2]>) -> Result {
        if let Event::ContactBegin(touch) = event
            && let Some(cargo) = cx.address_of::<Cargo>(touch.other_body)
        {
            cx.send_after(0.25, cargo, 1)?;
        }
        Ok(())
    }
}

/// A box that breaks when it has been bumped enough, and is replaced elsewhere.
#[derive(Clone, Serialize)]
struct Cargo {
    damage: u32,
}

fn cargo(at: Vec2) -> Result<ActorDef<Cargo, impl Parts>> {
    let body = BodyDef::new(BodyType::Dynamic).position(at);
    Ok(ActorDef::new(Cargo { damage: 0 })
        .body(body.ground_friction(GroundFriction::new(15.0, 8.0)))
        .shape(ShapeDef::default().contact_events(true), Polygon::make_square(0.6)?))
}

impl Actor<[Input; 2]> for Cargo {}

impl Receive<[Input; 2]> for Cargo {
    type Message = u32;

    fn receive(&mut self, damage: u32, cx: &mut Context<Self, [Input; 2]>) -> Result {
        self.damage += damage;
        if self.damage >= 3 {
            cx.spawn(cargo(-cx.body()?.position())?);
            cx.despawn();
        }
        Ok(())
    }
}

fn new_game() -> Result<Game> {
    let physics = World::new(&WorldDef::default().gravity([0.0, 0.0]))?;
    let mut game = ActorWorld::new(physics, [[0, 0]; 2], 60.0)?;
    for row in 0..10u8 {
        let y = 1.5 * f32::from(row) - 7.0;
        game.spawn(cargo(Vec2::new(0.0, y))?)?;
        for (player, x) in [(0, -4.0), (0, -3.0), (1, 3.0), (1, 4.0)] {
            let body = BodyDef::new(BodyType::Dynamic).position([x, y]).drive(Drive::new(10.0));
            let pusher = ActorDef::new(Pusher { player }).body(body);
            game.spawn(pusher.shape(ShapeDef::default(), Circle::new([0.0, 0.0], 0.45)?))?;
        }
    }
    Ok(game)
}

/// Stands in for a keyboard. It changes often, so the other peer's guesses are often wrong.
fn input(player: usize, frame: i32) -> Input {
    [1 - 2 * player as i8, (frame / (7 + 4 * player as i32) % 3 - 1) as i8]
}

struct Config;

impl ggrs::Config for Config {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Game;
    type Address = SocketAddr;
}

/// A game, and what has happened to it.
struct Peer {
    game: Game,
    /// The latest hash of each frame.
    hashes: Vec<u64>,
    rollbacks: u32,
}

impl Peer {
    fn new() -> Result<Self> {
        Ok(Self { game: new_game()?, hashes: Vec::new(), rollbacks: 0 })
    }

    /// This is all that `ggrs` needs of the game.
    fn handle(&mut self, requests: Vec<GgrsRequest<Config>>) -> Result {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let hash = self.game.state_hash()?;
                    cell.save(frame, Some(self.game.clone()), Some(hash.into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    self.game.clone_from(&cell.data().expect("ggrs loads only what was saved"));
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    *self.game.shared_mut() = [inputs[0].0, inputs[1].0];
                    self.hashes.truncate(self.game.ticks() as usize);
                    self.game.tick()?;
                    self.hashes.push(self.game.state_hash()?);
                }
            }
        }
        Ok(())
    }
}

/// `ggrs`'s own socket listens on every interface. This one stays on the loopback.
struct Loopback(UdpSocket);

impl ggrs::NonBlockingSocket<SocketAddr> for Loopback {
    fn send_to(&mut self, message: &ggrs::Message, to: &SocketAddr) {
        // A packet that is not sent counts as lost, and `ggrs` repeats it.
        _ = postcard::to_allocvec(message).map(|packet| self.0.send_to(&packet, to));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, ggrs::Message)> {
        let (mut packet, mut messages) = ([0; 4096], Vec::new());
        while let Ok((len, from)) = self.0.recv_from(&mut packet) {
            messages.extend(postcard::from_bytes(&packet[..len]).map(|message| (from, message)));
        }
        messages
    }
}

fn sync_test() -> Result<Peer, Box<dyn Error>> {
    let mut session = SessionBuilder::new().with_check_distance(7).start_synctest_session()?;
    let mut peer = Peer::new()?;
    for frame in 0..FRAMES {
        (0..2).try_for_each(|player| session.add_local_input(player, input(player, frame)))?;
        peer.handle(session.advance_frame()?)?;
    }
    Ok(peer)
}

fn play_over_udp() -> Result<[Peer; 2], Box<dyn Error>> {
    let sockets = [UdpSocket::bind("127.0.0.1:0")?, UdpSocket::bind("127.0.0.1:0")?];
    let addresses = [sockets[0].local_addr()?, sockets[1].local_addr()?];
    let mut sessions = Vec::new();
    for (player, socket) in sockets.into_iter().enumerate() {
        socket.set_nonblocking(true)?;
        let session = SessionBuilder::<Config>::new()
            .with_disconnect_timeout(Duration::from_secs(300))
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(addresses[1 - player]), 1 - player)?;
        sessions.push(session.start_p2p_session(Loopback(socket))?);
    }

    // A frame is final once the peer has played well past it, with every input for it confirmed.
    let (mut peers, start) = ([Peer::new()?, Peer::new()?], Instant::now());
    while sessions.iter().any(|session| session.confirmed_frame() < FRAMES + 20) {
        if start.elapsed() > Duration::from_secs(300) {
            return Err("the peers did not finish".into());
        }
        for (player, (session, peer)) in sessions.iter_mut().zip(&mut peers).enumerate() {
            session.poll_remote_clients();
            // Each peer plays a few frames before the other gets its turn, as if the network lagged.
            for _ in 0..3 {
                if session.current_state() == SessionState::Running {
                    session.add_local_input(player, input(player, session.current_frame()))?;
                    match session.advance_frame() {
                        Err(GgrsError::PredictionThreshold) => break,
                        requests => peer.handle(requests?)?,
                    }
                }
            }
        }
    }
    Ok(peers)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (alone, [first, second]) = (sync_test()?, play_over_udp()?);
    for (name, peer) in [("sync test", &alone), ("peer 1", &first), ("peer 2", &second)] {
        let hashes = &peer.hashes[..FRAMES as usize];
        println!("{name}: {:016x}, after {} rollbacks", hashes[hashes.len() - 1], peer.rollbacks);
        assert_eq!(hashes, &alone.hashes[..]);
    }
    assert!(first.rollbacks > 0, "no guess was wrong, so nothing was shown");
    Ok(())
}

#[test]
fn the_sync_test_passes_and_both_peers_agree() {
    main().unwrap();
}

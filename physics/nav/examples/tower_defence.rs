//! Tower defence, with no steering code. Creeps make for the nearer of two bases. A tower goes up
//! in their way every second, unless it would shut them out, and shoots the nearest one.

use physics::*;
use throng_nav::{Navigator, OrderDef, Outcome, Terrain};

type Result<T> = std::result::Result<T, throng_nav::Error>;

const HERTZ: usize = 30;
const CREEPS: usize = 200;
const GATE: Vec2 = Vec2::new(3.0, 12.0);
const BASES: [[f32; 2]; 2] = [[57.0, 4.0], [57.0, 20.0]];
/// The category of the creeps' shapes.
const CREEP: u64 = 2;

fn main() -> Result<()> {
    let mut world = World::new(&WorldDef::default().gravity([0.0, 0.0]))?;
    world.set_push_rules(PushRules::for_teams(1));
    let border = world.create_body(&BodyDef::new(BodyType::Static))?;
    let corners = [[0.0, 0.0], [0.0, 24.0], [60.0, 24.0], [60.0, 0.0]];
    world.create_chain(border, &ChainDef::closed(corners))?;

    // Tiles of 2 m. All creeps share one order, and so one route.
    let mut navigator = Navigator::new(Terrain::from_tiles(30, 12, 2.0, |_, _| false)?);
    let attack = OrderDef::nearest_of(BASES).range(2.0);
    let order = navigator.create_order(&attack)?;

    let (mut towers, mut shot, mut leaked) = (Vec::new(), 0, 0);
    let mut sites = [8, 14, 20].into_iter().flat_map(|x| (0..12).map(move |y| (x, (y + x) % 12)));
    for tick in 0.. {
        if tick % 6 == 0 && tick / 6 < CREEPS {
            let creep = spawn_creep(&mut world, GATE + Vec2::Y * (tick / 6 % 5) as f32)?;
            navigator.assign(&world, &[creep], order, 4.0)?;
        }
        if let Some((x, y)) = (tick % HERTZ == 0).then(|| sites.next()).flatten() {
            navigator.set_solid(x, y, true)?;
            if navigator.find_path(&attack, GATE, Levels::GROUND, 0.4)?.reaches_goal {
                towers.push(build_tower(&mut world, 2.0 * Vec2::new(x as f32, y as f32) + 1.0)?);
            } else {
                navigator.set_solid(x, y, false)?;
            }
        }
        // Each tower fires every 4 s. The navigator drops a destroyed creep by itself.
        for &tower in towers.iter().skip(tick % (4 * HERTZ)).step_by(4 * HERTZ) {
            let creeps = QueryFilter::default().mask(CREEP);
            if let Some(target) = world.nearest(tower, 3.0, &creeps, |_| true)? {
                world.destroy_body(target.body)?;
                shot += 1;
            }
        }

        navigator.update(&mut world)?;
        for event in navigator.events() {
            assert_eq!(event.outcome, Outcome::Arrived);
            world.destroy_body(event.body)?;
            leaked += 1;
        }
        // About 240 sub-steps a second keep a crowd from sinking into itself.
        world.step(1.0 / HERTZ as f32, 8)?;
        if shot + leaked == CREEPS {
            let (count, seconds) = (towers.len(), tick / HERTZ);
            println!("In {seconds} s, {count} towers shot {shot} creeps, and {leaked} got by.");
            break;
        }
    }
    Ok(())
}

fn spawn_creep(world: &mut World, at: Vec2) -> Result<BodyId> {
    let drive = Drive::new(5.0).avoidance(Avoidance::default());
    let body = BodyDef::new(BodyType::Dynamic).position(at).fixed_rotation(true).drive(drive);
    let creep = world.create_body(&body.push_class(PushClass::of_team(0, Stance::Idle)))?;
    let shape = ShapeDef::default().friction(0.0).filter(Filter::default().category(CREEP));
    world.create_shape(creep, &shape, Circle::new([0.0, 0.0], 0.4)?)?;
    Ok(creep)
}

fn build_tower(world: &mut World, at: Vec2) -> Result<Vec2> {
    let tower = world.create_body(&BodyDef::new(BodyType::Static).position(at))?;
    world.create_shape(tower, &ShapeDef::default(), Polygon::make_square(1.0)?)?;
    Ok(at)
}

#[test]
fn every_creep_is_shot_or_gets_by() -> Result<()> {
    main()
}

//! A program that runs its own game, with the types that it expects of the library.

use std::time::Duration;

use sectorcast::*;

const MAP: &str = r#"{
    "player": { "at": [1, 2] },
    "kinds": { "pet": { "like": "spider", "controlled": true } },
    "sectors": [{ "id": "hall", "outline": { "rect": [0, 0, 8, 4] }, "floor": "own.png" }]
}"#;

#[derive(Default)]
struct Walkies(Option<ThingHandle>);

impl Game for Walkies {
    fn start(&mut self, world: &mut World) -> GameResult {
        self.0 = Some(world.spawn("pet", [4.0, 2.0])?);
        Ok(())
    }

    fn tick(&mut self, world: &mut World, keys: &Keys) -> GameResult {
        if let Some(pet) = self.0.filter(|_| keys.pressed("call") && keys.held("call")) {
            let moved: Moved = world.move_thing(pet, [-1.0, 0.0])?;
            assert_eq!((moved.is_blocked, moved.turn), (false, 0.0));
            world.face(pet, 180.0)?;
            world.set_sprite(pet, "spider-walk")?;
            world.hurt(pet, 1.0)?;
        }
        Ok(())
    }

    fn draw(&mut self, _: &World, canvas: &mut Canvas) {
        canvas.rect([0.0, 0.0], canvas.size(), [0, 255, 0, 255]);
        canvas.text([0.0, 0.0], 8.0, [255; 4], "Sit");
    }

    fn filter_input(&mut self, input: &mut Input) {
        input.jump = false;
    }

    fn next_map(&mut self, _: &World) -> GameResult<Option<Map>> {
        Ok(Some(map()))
    }

    fn save(&self) -> GameResult<serde_json::Value> {
        Ok(serde_json::to_value(self.0)?)
    }

    fn load(&mut self, data: serde_json::Value) -> GameResult {
        self.0 = serde_json::from_value(data)?;
        Ok(())
    }
}

fn map() -> Map {
    let image = Image::from_fn(2, 2, |_, _| [90, 90, 90, 255]);
    Map::from_json_with(MAP, FileSource::default().with("own.png", image.to_png()))
}

#[test]
fn it_hosts_a_game() -> GameResult {
    let window: Window =
        Window::new(map()).key("call", "R").hud(false).tools(false).options(PlayOptions::default());
    let _run = || window.run(Walkies::default());

    let mut game = Walkies::default();
    let mut session = Session::new(map(), &PlayOptions::default())?;
    game.start(session.world_mut())?;
    session.update(Duration::from_millis(20), &Input::default().turn(0.0), |_| {});
    let world = session.world_mut();
    game.tick(world, &Keys::default().with("call"))?;
    let pet = game.0.ok_or("no pet")?;
    assert!((world.thing(pet)?.at[0] - 3.0).abs() < 1e-9 && world.can_see(world.player(), pet)?);
    assert!(world.path(pet, [6.0, 2.0])?.is_some());

    world.apply(r#"{ "give": { "bones": 2 } }"#)?;
    world.set_variable("tricks", 3.0);
    world.set_light("hall", 0.5)?;
    world.play(&Sound::from_samples(8000, [0.0, 0.5, 0.0])?);
    assert_eq!(
        (world.count("bones"), world.variable("tricks"), world.sector("hall")?.light),
        (2.0, 3.0, 0.5)
    );
    let hit: RayHit = world.ray([1.0, 1.0, 1.0], 0.0, 0.0, 99.0)?;
    assert!((hit.point[0] - 8.0).abs() < 0.01);

    let saved: String = session.save(&game.save()?)?;
    session.world_mut().remove(pet)?;
    assert!(matches!(session.world().thing(pet), Err(Error::StaleHandle)));
    game.load(session.load(&saved)?)?;
    let world = session.world();
    assert_eq!(world.thing(pet)?.kind, "pet");

    let (mut frame, mut renderer) = (Frame::new(64, 40), Renderer::with_threads(1));
    renderer.render(world, &world.camera(), &mut frame);
    game.draw(world, &mut Canvas::new(world, &world.camera(), &mut frame, &mut renderer));
    assert!(frame.to_rgba().ends_with(&[0, 255, 0, 255]));
    Ok(())
}

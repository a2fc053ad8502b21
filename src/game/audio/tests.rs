//! Tests of how loud a sound is in the left and the right ear.

use super::*;
use crate::Map;

/// Plays a sound at `at`, and returns the loudest sample in each ear of a listener at [2, 2] who faces north.
fn peaks(door: &str, sound: Sound, at: [f64; 2]) -> [f32; 2] {
    let map = Map::from_json(format!(
        r#"{{ "sectors": [{{ "outline": {{ "rect": [0, 0, 8, 4] }} }}, {{ "outline": {{ "rect": [0, 4, 8, 8] }}, "enclosed": true }}],
            "openings": [{{ "at": [7, 4], "door": {door} }}] }}"#
    ));
    let level = map.level().unwrap();
    let spot = |at: [f64; 2]| level.locate(&level.initial_state, at.into(), None, None).unwrap();
    let mut mixer = Mixer::new(1.0);
    let mut out = vec![0.0; 200_000];
    mixer.add(Listener::default().hear(
        Scene { level, state: &level.initial_state },
        spot([2.0, 2.0]),
        90.0,
        &[(sound, Some(spot(at)))],
    ));
    mixer.fill(&mut out);
    assert!(mixer.voices.is_empty());
    [0, 1].map(|ear| out.iter().skip(ear).step_by(2).fold(0.0, |peak: f32, sample| peak.max(sample.abs())))
}

#[test]
fn a_sound_in_the_next_room_comes_from_the_doorway_and_not_through_a_shut_door() {
    let [beside, behind_wall] = [[0.5, 2.0], [0.5, 5.0]].map(|at| peaks("false", Sound::Shot, at));
    assert!(
        beside[0] > 3.0 * beside[1] && behind_wall[1] > 2.0 * behind_wall[0],
        "{beside:?} {behind_wall:?}"
    );
    assert!(behind_wall[1] < 0.5 * beside[0]);
    assert_eq!(peaks("true", Sound::Shot, [0.5, 5.0]), [0.0; 2]);
}

#[test]
fn every_sound_is_audible_and_starts_and_ends_in_silence() {
    for samples in Sound::names().map(|name| Sound::named(name).unwrap().samples()) {
        assert!(
            samples.iter().any(|sample| sample.abs() > 0.1)
                && samples.iter().all(|sample| sample.abs() < 1.0)
        );
        assert!(samples[0].abs() < 0.01 && samples[samples.len() - 1].abs() < 0.01);
    }
}

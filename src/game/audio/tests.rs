//! Tests of the built-in sounds, the mixer, and how loud a sound is in each ear.

use super::*;
use crate::assets::{SAMPLES_PER_SECOND, Sound, Stereo};
use crate::{Map, World};

const FULL: Volumes = Volumes { effects: 1.0, music: 1.0 };

fn mixed(mixer: &mut ChannelMixer, seconds: f32) -> Vec<Stereo> {
    let mut out = vec![[0.0; 2]; (seconds * SAMPLES_PER_SECOND as f32) as usize];
    mixer.fill(&mut out);
    out
}

fn peaks_of(samples: &[Stereo]) -> Stereo {
    [0, 1].map(|ear| samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample[ear].abs())))
}

/// Returns the loudest sample in each ear of a listener at [2, 2] who faces north, with a loop playing at `at`.
fn peaks(door: &str, at: [f64; 2]) -> Stereo {
    let map = Map::from_json(format!(
        r#"{{ "player": {{ "at": [2, 2], "angle": 90 }}, "ambience": [{{ "sound": "hum", "at": {at:?} }}],
            "sectors": [{{ "outline": {{ "rect": [0, 0, 8, 4] }} }}, {{ "outline": {{ "rect": [0, 4, 8, 8] }}, "enclosed": true }}],
            "openings": [{{ "at": [7, 4], "door": {door} }}] }}"#
    ));
    let mut loops = Vec::new();
    Listener::default().hear_loops(&World::new(&map).unwrap(), &mut loops);
    let mut mixer = ChannelMixer::new(FULL);
    mixer.set_loops(&mut loops);
    peaks_of(&mixed(&mut mixer, 1.0))
}

#[test]
fn a_sound_in_the_next_room_comes_from_the_doorway_and_not_through_a_shut_door() {
    let [beside, behind_wall] = [[0.5, 2.0], [0.5, 5.0]].map(|at| peaks("false", at));
    assert!(
        beside[0] > 3.0 * beside[1] && behind_wall[1] > 2.0 * behind_wall[0],
        "{beside:?} {behind_wall:?}"
    );
    assert!(behind_wall[1] < 0.5 * beside[0]);
    assert_eq!(peaks("true", [0.5, 5.0]), [0.0; 2]);
}

#[test]
fn every_built_in_sound_is_audible_has_no_offset_and_can_loop_without_a_click() {
    for name in Sound::names() {
        let samples: Vec<f32> = Sound::named(name).unwrap().play(false).map(|[left, _]| left).collect();
        let peak = samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        assert!((0.05..=0.71).contains(&peak), "{name} peaks at {peak}");
        assert!((samples.iter().sum::<f32>() / samples.len() as f32).abs() < 0.005, "{name}");
        let largest_step = samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
        assert!((samples[0] - samples[samples.len() - 1]).abs() <= largest_step / 2.0, "{name}");
    }
}

#[test]
fn a_hundred_sounds_at_once_are_turned_down_and_not_clipped() {
    let play = |count: usize| {
        let mut mixer = ChannelMixer::new(FULL);
        mixer.play((0..count).map(|_| Voice {
            playback: Sound::Wail.play(false),
            gains: [1.0; 2],
            is_placed: false,
        }));
        mixed(&mut mixer, 0.5)
    };
    let [one, many] = [1, 100].map(play);
    assert!((0.9..=0.951).contains(&peaks_of(&many)[0]));
    // The loud mix is the quiet one times a gain that changes only slowly.
    let gains: Vec<f32> = one
        .iter()
        .zip(&many)
        .skip(2000)
        .filter(|(a, _)| a[0].abs() > 0.02)
        .map(|(a, b)| b[0] / a[0])
        .collect();
    assert!(gains.windows(2).all(|pair| (pair[1] / pair[0] - 1.0).abs() < 0.2));
}

#[test]
fn music_fades_in_and_out() {
    let mut mixer = ChannelMixer::new(FULL);
    mixer.set_loops(&mut [Loop::music(Sound::Hum)]);
    let [start, _, full] = [0.1, 2.0, 0.5].map(|seconds| peaks_of(&mixed(&mut mixer, seconds))[0]);
    mixer.set_loops(&mut []);
    let [fading, _, end] = [0.1, 2.0, 0.5].map(|seconds| peaks_of(&mixed(&mut mixer, seconds))[0]);
    assert!(start < full / 5.0 && fading > full / 2.0 && end == 0.0, "{start} {full} {fading} {end}");
}

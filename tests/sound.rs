//! Tests of sound files, through what `replay -o` writes.

use std::f64::consts::TAU;

use serde_json::{Value, json};

use crate::support::*;

const RATE: f64 = 44_100.0;

/// Writes a sine wave of 440 Hz at half of the full level, in every channel.
fn write_tone(folder: &Folder, sample_rate: u32, channels: u16, bits_per_sample: u16, seconds: f64) {
    let format =
        hound::WavSpec { channels, sample_rate, bits_per_sample, sample_format: hound::SampleFormat::Int };
    let mut file = hound::WavWriter::create(folder.path("tone.wav"), format).unwrap();
    for index in 0..(seconds * f64::from(sample_rate)) as u32 {
        let level = (TAU * 440.0 * f64::from(index) / f64::from(sample_rate)).sin()
            * f64::from(1 << (bits_per_sample - 2));
        (0..channels).for_each(|_| file.write_sample(level.round() as i32).unwrap());
    }
}

/// Returns what the left ear hears in a room with some more keys.
fn heard(folder: &Folder, mut map: Value, seconds: u32) -> Vec<f64> {
    map["sectors"] = json!([rect("a", [0.0, 0.0, 4.0, 4.0], json!({}))]);
    folder.write("a.json", map.to_string());
    folder.write("in.json", json!({ "inputs": [{ "ticks": 60 * seconds }] }).to_string());
    folder.ok("sectorcast replay a.json in.json -o heard.wav");
    let file = hound::WavReader::open(folder.path("heard.wav")).unwrap();
    assert_eq!((file.spec().channels, file.duration()), (2, seconds * RATE as u32));
    file.into_samples::<i16>().step_by(2).map(|sample| f64::from(sample.unwrap()) / 32768.0).collect()
}

/// Returns the amplitude of the part of some samples that is a steady 440 Hz, and the largest error of that sine wave.
fn tone_and_error(samples: &[f64]) -> [f64; 2] {
    let phases = || (0..).map(|index| TAU * 440.0 * f64::from(index) / RATE).zip(samples);
    let [sine, cosine] = [f64::sin, f64::cos].map(|wave| {
        phases().map(|(phase, sample)| 2.0 * sample * wave(phase)).sum::<f64>() / samples.len() as f64
    });
    let errors = phases().map(|(phase, sample)| (sample - sine * phase.sin() - cosine * phase.cos()).abs());
    [sine.hypot(cosine), errors.fold(0.0, f64::max)]
}

#[test]
fn a_file_keeps_its_pitch_level_and_length_at_any_rate_and_depth() {
    let folder = Folder::new();
    for (rate, channels, bits) in
        [(8000, 1, 8), (22_050, 2, 16), (44_100, 1, 16), (48_000, 6, 24), (192_000, 2, 32)]
    {
        write_tone(&folder, rate, channels, bits, 0.5);
        let samples =
            heard(&folder, json!({ "triggers": { "go": { "on": "start", "sound": "tone.wav" } } }), 1);
        // A sound without a place plays at 0.7 of its level.
        let [amplitude, error] = tone_and_error(&samples[4410..17_640]);
        assert!((amplitude - 0.35).abs() < 0.01 && error < 0.01, "{rate}: {amplitude} {error}");
        let length = samples.iter().rposition(|sample| sample.abs() > 0.01).unwrap();
        assert!(length.abs_diff(22_050) < 100, "{rate}: {length}");
    }
}

#[test]
fn music_loops_without_a_seam() {
    let folder = Folder::new();
    for seconds in [0.25, 2.5] {
        write_tone(&folder, 48_000, 2, 16, seconds);
        let [amplitude, error] = tone_and_error(&heard(&folder, json!({ "music": "tone.wav" }), 3)[88_200..]);
        assert!((amplitude - 0.3).abs() < 0.01 && error < 0.002, "{seconds}: {amplitude} {error}");
    }
}

/// The two files hold half a second of the same tone as `write_tone` gives, at 22,050 Hz.
#[test]
fn vorbis_and_flac_files_play() {
    let folder = Folder::new();
    for name in ["tone.ogg", "tone.flac"] {
        folder.write(name, std::fs::read(root().join("tests/sounds").join(name)).unwrap());
        let samples = heard(&folder, json!({ "triggers": { "go": { "on": "start", "sound": name } } }), 1);
        let [amplitude, error] = tone_and_error(&samples[4410..17_640]);
        assert!((amplitude - 0.35).abs() < 0.02 && error < 0.03, "{name}: {amplitude} {error}");
    }
}

#[test]
fn ambience_plays_only_while_its_condition_holds() {
    let map = json!({
        "variables": { "on": 0 },
        "ambience": [{ "sound": "hum", "if": "on" }],
        "triggers": { "go": { "on": "start", "after": 1, "set": { "on": 1 } } },
    });
    let first = heard(&Folder::new(), map, 2).iter().position(|&sample| sample != 0.0).unwrap();
    assert!((44_100..46_000).contains(&first), "{first}");
}

#[test]
fn a_damaged_sound_file_plays_or_gets_an_error() {
    let mut random = fastrand::Rng::with_seed(1);
    let folder = Folder::new();
    write_tone(&folder, 8000, 1, 16, 0.1);
    let mut errors = 0;
    for path in
        [folder.path("tone.wav"), root().join("tests/sounds/tone.ogg"), root().join("tests/sounds/tone.flac")]
    {
        for _ in 0..40 {
            let mut bytes = std::fs::read(&path).unwrap();
            bytes[random.usize(..100)] = random.u8(..);
            bytes.truncate(random.usize(..2 * bytes.len()));
            folder.write("damaged.wav", bytes);
            folder.write("a.json", TWO_ROOMS.replacen('{', r#"{ "music": "damaged.wav","#, 1));
            for problem in sectorcast::Map::open(folder.path("a.json")).problems() {
                assert_eq!(problem.code(), "bad-sound");
                errors += 1;
            }
        }
    }
    assert!((20..120).contains(&errors), "{errors}");
}

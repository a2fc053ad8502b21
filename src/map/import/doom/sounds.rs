//! Gives the engine's own sounds, the monsters and the weapons the sounds that a WAD has for them.

use super::material_cache::MaterialCache;
use super::wad::{Name, i16_at, u32_at};
use crate::assets::SoundFile;

/// The lump for each built-in sound and each weapon, without its prefix `DS`.
#[rustfmt::skip]
const BUILT_IN: [(&str, &str); 10] = [
    ("door", "DOROPN"), ("lift", "PSTART"), ("thud", "PSTOP"), ("switch", "SWTCHN"), ("locked", "OOF"),
    ("teleport", "TELEPT"), ("take", "ITEMUP"), ("hurt", "PLPAIN"), ("die", "PLDETH"), ("blast", "BAREXP"),
];
#[rustfmt::skip]
const WEAPONS: [(&str, &str); 19] = [
    ("fist", "PUNCH"), ("strong-fist", "PUNCH"), ("handgun", "PISTOL"), ("shotgun", "SHOTGN"),
    ("double-shotgun", "DSHTGN"), ("chaingun", "PISTOL"), ("launcher", "RLAUNC"), ("plasma-gun", "PLASMA"),
    ("cannon", "BFG"), ("chainsaw", "SAWFUL"), ("rifle", "PISTOL"), ("buckshot", "SHOTGN"), ("volley", "SHOTGN"),
    ("claw", "CLAW"), ("flame", "FIRSHT"), ("bolt", "FIRSHT"), ("slime", "FIRSHT"), ("seeker", "SKEATK"),
    ("salvo", "RLAUNC"),
];
/// The lumps for each monster's waking, pain and death.
#[rustfmt::skip]
const MONSTERS: [(&str, [&str; 3]); 18] = [
    ("rifleman", ["POSIT1", "POPAIN", "PODTH1"]), ("sergeant", ["POSIT2", "POPAIN", "PODTH2"]),
    ("gunner", ["POSIT2", "POPAIN", "PODTH2"]), ("officer", ["SSSIT", "POPAIN", "SSDTH"]),
    ("fiend", ["BGSIT1", "POPAIN", "BGDTH1"]), ("biter", ["SGTSIT", "DMPAIN", "SGTDTH"]),
    ("shadow-biter", ["SGTSIT", "DMPAIN", "SGTDTH"]), ("flying-skull", ["SKLATK", "DMPAIN", "FIRXPL"]),
    ("floater", ["CACSIT", "DMPAIN", "CACDTH"]), ("brooder", ["PESIT", "PEPAIN", "PEDTH"]),
    ("knight", ["KNTSIT", "DMPAIN", "KNTDTH"]), ("baron", ["BRSSIT", "DMPAIN", "BRSDTH"]),
    ("skeleton", ["SKESIT", "POPAIN", "SKEDTH"]), ("glutton", ["MANSIT", "MNPAIN", "MANDTH"]),
    ("walker", ["BSPSIT", "DMPAIN", "BSPDTH"]), ("warlock", ["VILSIT", "VIPAIN", "VILDTH"]),
    ("great-walker", ["SPISIT", "DMPAIN", "SPIDTH"]), ("colossus", ["CYBSIT", "DMPAIN", "CYBDTH"]),
];
const MAX_LUMP_BYTES: usize = 4 << 20;

/// Adds the sounds for the kinds and weapons that the document has. A sound that the WADs lack stays as it is.
pub fn write(cache: &mut MaterialCache) {
    let output = &mut cache.output;
    let mut add = |lump: &str| {
        let bytes = *cache.graphics.lumps.get(&Name::new(format!("DS{lump}")))?;
        let (extension, file) = to_file(bytes)?;
        let path = format!("sounds/DS{lump}.{extension}");
        output.sounds.insert(path.clone(), file);
        Some(path)
    };
    let document = &mut output.document;
    document.sounds.extend(BUILT_IN.iter().filter_map(|&(name, lump)| Some((name.to_owned(), add(lump)?))));
    for (name, lump) in WEAPONS {
        if let Some(weapon) = document.weapons.get_mut(name) {
            weapon.sound = add(lump).or(weapon.sound.take());
        }
    }
    for (name, [waking, pain, death]) in MONSTERS {
        if let Some(kind) = document.kinds.get_mut(name) {
            kind.sound = add(waking).or(kind.sound.take());
            kind.pain_sound = add(pain);
            kind.die_sound = add(death);
        }
    }
}

/// Returns a sound lump as a file with its extension, or `None` if it cannot be played.
fn to_file(lump: &[u8]) -> Option<(&'static str, Vec<u8>)> {
    let lump = Some(lump).filter(|lump| lump.len() <= MAX_LUMP_BYTES)?;
    let extension = match lump.first_chunk::<4>()? {
        [3, 0, ..] => return Some(("wav", dmx_to_wav(lump)?)),
        b"RIFF" => "wav",
        b"OggS" => "ogg",
        b"fLaC" => "flac",
        _ => return None,
    };
    SoundFile::new("", lump.into()).ok().map(|_| (extension, lump.to_vec()))
}

/// Converts Doom's own format, which has a sample rate, a length, and unsigned bytes with 16 of padding at each end.
fn dmx_to_wav(lump: &[u8]) -> Option<Vec<u8>> {
    let sample_rate = Some(u32::from(i16_at(lump, 2)? as u16)).filter(|&rate| rate >= 4000)?;
    let samples =
        lump.get(8..)?.get(16..u32_at(lump, 4)?.checked_sub(16)?).filter(|samples| !samples.is_empty())?;
    let format = hound::WavSpec {
        channels: 1,
        sample_rate,
        bits_per_sample: 8,
        sample_format: hound::SampleFormat::Int,
    };
    crate::assets::wav(format, samples.iter().map(|&sample| (sample ^ 0x80) as i8)).ok()
}

//! Decodes a sound file a little at a time, and converts it to stereo at the engine's sample rate.

use std::collections::VecDeque;
use std::io::Cursor;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler, SincInterpolationParameters, WindowFunction};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::{SAMPLES_PER_SECOND, Stereo};

const SAMPLE_RATES: RangeInclusive<u32> = 1000..=768_000;
/// The number of samples that are made at a time.
const CHUNK: usize = 512;
/// A loop of fewer samples than this is kept once it has been decoded, instead of being decoded again for each round.
const MAX_KEPT_SAMPLES: usize = 1 << 16;
/// A file is given up after this many packets in a row that hold no samples.
const MAX_EMPTY_PACKETS: usize = 64;

pub struct Stream {
    bytes: Arc<[u8]>,
    decoder: Decoder,
    is_looped: bool,
    /// The start of the sound, at the file's own rate.
    kept: Vec<Stereo>,
    /// The samples that have been decoded and wait for the resampler, and how many there have been in all.
    decoded: VecDeque<Stereo>,
    decoded_count: usize,
    has_ended: bool,
    resampler: Option<Async<f32>>,
    /// The samples that are ready to be played, and how many have been played.
    ready: VecDeque<Stereo>,
    played_count: usize,
    /// Why the sound ended early, if it did.
    pub error: Option<String>,
}

struct Decoder {
    container: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    interleaved: Vec<f32>,
}

impl Decoder {
    fn open(bytes: Arc<[u8]>) -> Result<Self, String> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
        let container = symphonia::default::get_probe()
            .probe(&Default::default(), source, Default::default(), Default::default())
            .map_err(|error| format!("it is not a whole WAV, OGG or FLAC file ({error})"))?;
        let track = container.default_track(TrackType::Audio).ok_or("it has no audio track")?;
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
        let parameters = parameters.ok_or("its codec is unknown")?;
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &Default::default())
            .map_err(|error| format!("it is not PCM, Vorbis or FLAC audio ({error})"))?;
        let rate = parameters.sample_rate.filter(|rate| SAMPLE_RATES.contains(rate)).ok_or_else(|| {
            format!("its sample rate is not from {} to {} Hz", SAMPLE_RATES.start(), SAMPLE_RATES.end())
        })?;
        Ok(Self { track: track.id, container, codec, rate, interleaved: Vec::new() })
    }

    /// Adds the samples of the next packet that has any to `out`. Adds none at the end of the file.
    fn decode(&mut self, out: &mut VecDeque<Stereo>) -> Result<(), Error> {
        for _ in 0..MAX_EMPTY_PACKETS {
            let Some(packet) = self.container.next_packet()? else { break };
            if packet.track_id != self.track {
                continue;
            }
            let audio = self.codec.decode(&packet)?;
            if !audio.is_empty() {
                audio.copy_to_vec_interleaved(&mut self.interleaved);
                out.extend(self.interleaved.chunks(audio.num_planes().max(1)).map(to_stereo));
                break;
            }
        }
        Ok(())
    }
}

fn to_stereo(channels: &[f32]) -> Stereo {
    let pair = match *channels {
        [left, right] => [left, right],
        _ => [channels.iter().sum::<f32>() / channels.len() as f32; 2],
    };
    pair.map(|sample| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) })
}

impl Stream {
    pub fn open(bytes: Arc<[u8]>, is_looped: bool) -> Result<Self, String> {
        let decoder = Decoder::open(bytes.clone())?;
        let ratio = f64::from(SAMPLES_PER_SECOND) / f64::from(decoder.rate);
        // The filter has to span more of the input when it has to remove more of it.
        let length = 64 * (1.0 / ratio).round().clamp(1.0, 8.0) as usize;
        let filter =
            SincInterpolationParameters::new(length, WindowFunction::BlackmanHarris2).oversampling_factor(64);
        let resampler =
            (ratio != 1.0).then(|| Async::new_sinc(ratio, 1.0, &filter, CHUNK, 2, FixedAsync::Output));
        let mut stream = Self {
            bytes,
            decoder,
            is_looped,
            kept: Vec::new(),
            decoded: VecDeque::new(),
            decoded_count: 0,
            has_ended: false,
            resampler: resampler.transpose().map_err(|error| error.to_string())?,
            ready: VecDeque::new(),
            played_count: 0,
            error: None,
        };
        // The resampler's first output is from before the sound's start.
        for _ in 0..stream.resampler.as_ref().map_or(0, Resampler::output_delay) {
            stream.next_sample();
        }
        Ok(stream)
    }

    /// Decodes some more, and starts again at the end of a loop.
    fn decode_more(&mut self) {
        let before = self.decoded.len();
        self.error =
            self.decoder.decode(&mut self.decoded).err().map(|error| format!("it is damaged ({error})"));
        if self.decoded.len() == before && self.is_looped {
            if self.kept.len() < MAX_KEPT_SAMPLES {
                self.decoded.extend(&self.kept);
            } else if let Ok(decoder) = Decoder::open(self.bytes.clone()) {
                self.decoder = decoder;
                _ = self.decoder.decode(&mut self.decoded);
            }
        } else if self.is_looped && self.kept.len() < MAX_KEPT_SAMPLES {
            self.kept.extend(self.decoded.range(before..));
        }
        self.decoded_count += self.decoded.len() - before;
        self.has_ended = self.decoded.len() == before;
    }

    /// Returns the next sample at the engine's rate. Silence follows the end of the sound.
    fn next_sample(&mut self) -> Option<Stereo> {
        if self.ready.is_empty() {
            let needed = self.resampler.as_ref().map_or(CHUNK, Resampler::input_frames_next);
            while self.decoded.len() < needed && !self.has_ended {
                self.decode_more();
            }
            self.decoded.resize(self.decoded.len().max(needed), [0.0; 2]);
            let input = &self.decoded.make_contiguous()[..needed];
            let mut output = [[0.0; 2]; CHUNK];
            match &mut self.resampler {
                None => output.copy_from_slice(input),
                Some(resampler) => {
                    let input = InterleavedSlice::new(input.as_flattened(), 2, needed).ok()?;
                    let mut output = InterleavedSlice::new_mut(output.as_flattened_mut(), 2, CHUNK).ok()?;
                    resampler.process_into_buffer(&input, &mut output, None).ok()?;
                }
            }
            self.decoded.drain(..needed);
            self.ready.extend(output);
        }
        self.ready.pop_front()
    }
}

impl Iterator for Stream {
    type Item = Stereo;

    fn next(&mut self) -> Option<Stereo> {
        let sample = self.next_sample();
        let length = self.decoded_count as u64 * u64::from(SAMPLES_PER_SECOND) / u64::from(self.decoder.rate);
        self.played_count += 1;
        sample.filter(|_| !self.has_ended || self.played_count as u64 <= length)
    }
}

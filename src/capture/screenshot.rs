//! A still picture of the page, and a thumbnail of it.

use std::collections::HashMap;
use std::error::Error;
use std::io::Cursor;
use std::time::Duration;

use base64::Engine;
use headless_chrome::protocol::cdp::Page;
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use serde::Deserialize;

use super::Size;
use crate::browser::{ProtocolError, Tab, World, blank};
use crate::compute::compute;
use crate::settings::{Screenshots, Settings};

/// In device pixels. Browsers and image viewers give up at 32,767.
const TALLEST: f64 = 32_000.0;
/// Roughly: a picture shrinks by a whole factor.
const THUMBNAIL_WIDTH: u32 = 426;
const DEADLINE: Duration = Duration::from_secs(60);

/// A picture of `width` by `height` CSS pixels from the top left corner.
pub struct Screenshot {
    pub png: Vec<u8>,
    pub thumbnail_jpeg: Vec<u8>,
    pub width: u32,
    pub height: u32,
    pub truncated: bool,
}

pub async fn measure(world: &World) -> Result<Size, ProtocolError> {
    world.run(include_str!("scripts/measure.js"), ()).await
}

/// Loads lazy images and waits for them and for fonts. Returns the sources of those that turn out broken.
pub async fn load_images(world: &World) -> Result<Vec<String>, ProtocolError> {
    world.run(include_str!("scripts/load-images.js"), ()).await
}

/// The first of the masks that is not a CSS selector.
pub async fn invalid_mask(world: &World, masks: &[String]) -> Result<Option<String>, ProtocolError> {
    world.run(include_str!("scripts/invalid-mask.js"), (masks,)).await
}

/// The texts that a picture shows in another form, so that it is the same in every run.
pub type Steadied = HashMap<String, String>;

pub async fn steady_times(world: &World, is_shown: bool) -> Result<Steadied, ProtocolError> {
    let pairs: Vec<_> = world.run(include_str!("scripts/steady-times.js"), (is_shown,)).await?;
    Ok(pairs.into_iter().collect())
}

/// In the picture, what the settings mask is blank and relative times hold still. Both show again afterwards.
pub async fn take(
    tab: &Tab,
    world: &World,
    extent: Screenshots,
    settings: &Settings,
) -> Result<Screenshot, ProtocolError> {
    let disguise = async |is_on: bool| {
        if !settings.masks.is_empty() {
            world.run::<()>(include_str!("scripts/mask.js"), (if is_on { &settings.masks[..] } else { &[] },)).await?;
        }
        steady_times(world, is_on).await
    };
    disguise(true).await?;
    let screenshot = take_still(tab, world, extent).await?;
    disguise(false).await?;
    Ok(screenshot)
}

/// A PNG of part of the page, or of what the window shows.
pub async fn capture(tab: &Tab, clip: Option<Page::Viewport>) -> Result<Vec<u8>, ProtocolError> {
    #[derive(Deserialize)]
    struct Picture {
        data: String,
    }

    let command = Page::CaptureScreenshot {
        capture_beyond_viewport: Some(clip.is_some()),
        clip,
        optimize_for_speed: Some(true),
        ..blank()
    };
    let Picture { data } = tab.session.call_within(DEADLINE, command).await?;
    compute(|| base64::prelude::BASE64_STANDARD.decode(data))
        .await
        .map_err(|error| ProtocolError::Rejected(error.to_string()))
}

async fn take_still(tab: &Tab, world: &World, extent: Screenshots) -> Result<Screenshot, ProtocolError> {
    world.run::<()>(include_str!("scripts/freeze.js"), ()).await?;
    let size = measure(world).await?;
    let beyond =
        extent == Screenshots::Full && (size.page_height > size.window_height || size.page_width > size.window_width);
    let tallest = (TALLEST / tab.viewport.scale) as u32;
    let (width, height) = match beyond {
        true => (size.page_width.min(2 * size.window_width), size.page_height.min(tallest)),
        false => (size.window_width, size.window_height),
    };
    let clip =
        beyond.then_some(Page::Viewport { x: 0.0, y: 0.0, width: width.into(), height: height.into(), scale: 1.0 });
    let png = capture(tab, clip).await?;

    let screenful = [size.window_width, size.window_height].map(|side| f64::from(side) / f64::from(width));
    let (thumbnail_jpeg, png) = compute(move || (thumbnail(&png, screenful), png)).await;
    let thumbnail_jpeg = thumbnail_jpeg.map_err(|error| ProtocolError::Rejected(error.to_string()))?;
    Ok(Screenshot { png, thumbnail_jpeg, width, height, truncated: beyond && size.page_height > tallest })
}

/// Decodes only the first screenful, whose width and height are given as shares of the picture's width.
fn thumbnail(png: &[u8], screenful: [f64; 2]) -> Result<Vec<u8>, Box<dyn Error + Send + Sync>> {
    let mut reader = png::Decoder::new(Cursor::new(png)).read_info()?;
    let (info, channels) = (reader.info(), reader.info().color_type.samples());
    if channels < 3 {
        return Err("the picture is not in colour".into());
    }
    let [width, height] = screenful.map(|share| (f64::from(info.width) * share).round() as u32);
    let (width, height) = (width.clamp(1, info.width), height.clamp(1, info.height));
    let step = ((width + THUMBNAIL_WIDTH / 2) / THUMBNAIL_WIDTH).clamp(1, height);
    // Averaging squares as the rows come takes a tenth of the time of `image`'s resizing.
    let mut small = RgbImage::new(width / step, height / step);
    for line in small.rows_mut() {
        let mut columns = vec![0; width as usize * channels];
        for _ in 0..step {
            let row = reader.next_row()?.ok_or("the picture ends early")?;
            columns.iter_mut().zip(row.data()).for_each(|(sum, &value)| *sum += u32::from(value));
        }
        for (pixel, square) in line.zip(columns.chunks_exact(step as usize * channels)) {
            let sum = |channel: usize| square.chunks_exact(channels).map(|column| column[channel]).sum::<u32>();
            pixel.0 = std::array::from_fn(|channel| (sum(channel) / (step * step)) as u8);
        }
    }
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, 80).encode_image(&small)?;
    Ok(jpeg)
}

//! A PNG that is decoded a few rows at a time, since all of a tall page would take 160 MB.

use std::collections::VecDeque;
use std::io::{self, Cursor};

use png::{ColorType, Transformations};

/// Red, green, blue and alpha.
pub type Pixel = [u8; 4];

/// How far above and below a pixel the test for anti-aliasing looks.
const REACH: usize = 2;
/// Above that of any screenshot. A small file can claim, or unpack to, any size.
const LONGEST_SIDE: u32 = 32_768;

pub struct Rows<'a> {
    pub width: usize,
    pub height: usize,
    reader: png::Reader<Cursor<&'a [u8]>>,
    held: VecDeque<Vec<u8>>,
    /// The number of the first row that is held.
    top: usize,
}

impl<'a> Rows<'a> {
    pub fn open(png: &'a [u8]) -> io::Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        let reader = decoder.read_info()?;
        if reader.info().interlaced {
            return Err(io::Error::other("it is interlaced"));
        }
        let (width, height) = reader.info().size();
        if width.max(height) > LONGEST_SIDE {
            return Err(io::Error::other(format!(
                "it is {width}x{height}, and no side may be over {LONGEST_SIDE} pixels"
            )));
        }
        Ok(Self { width: width as usize, height: height as usize, reader, held: VecDeque::new(), top: 0 })
    }

    /// Holds row `y` and those around it. There is no way back.
    pub fn advance_to(&mut self, y: usize) -> io::Result<()> {
        let is_grey = self.reader.output_color_type().0 == ColorType::GrayscaleAlpha;
        while self.top + self.held.len() < self.height.min(y + REACH + 1) {
            let row = self.reader.next_row()?.ok_or(io::ErrorKind::UnexpectedEof)?.data();
            self.held.push_back(match is_grey {
                true => row.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
                false => row.to_vec(),
            });
            if self.held.len() > 2 * REACH + 1 {
                self.held.pop_front();
                self.top += 1;
            }
        }
        Ok(())
    }

    /// Empty below the end of the picture.
    pub fn row(&self, y: usize) -> &[Pixel] {
        if y < self.height { self.held[y - self.top].as_chunks().0 } else { &[] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_that_claims_a_huge_size_is_refused() {
        for (width, height) in [(1_000_000, 10), (10, 2_000_000_000)] {
            let mut file = vec![];
            let mut writer = png::Encoder::new(&mut file, width, height).write_header().unwrap();
            writer.write_chunk(png::chunk::IDAT, &[0; 10]).unwrap();
            drop(writer);
            assert!(Rows::open(&file).err().unwrap().to_string().contains("no side may be over"));
        }
    }
}

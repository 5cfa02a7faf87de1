//! How facts, manifests and other structured values are stored in blob columns.

use postcard::ser_flavors::Flavor;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::errors::REBUILD_HINT;
use crate::error::{Error, Kind, Result};

/// A value that is serialised and compressed, with a checksum in front.
///
/// The ids inside facts are indices into each other's lists, so damage must be caught before any
/// of them is followed.
pub struct Packed(pub(super) Vec<u8>);

/// Where postcard writes. Most numbers take one byte, and its own buffer calls `memcpy` for each.
struct Buffer(Vec<u8>);

impl Flavor for Buffer {
    type Output = Vec<u8>;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match *bytes {
            [byte] => self.0.push(byte),
            [first, second] => self.0.extend([first, second]),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}

impl From<Vec<u8>> for Packed {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }
}

impl Packed {
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn new(value: &impl Serialize) -> Self {
        let serialised = postcard::serialize_with_flavor(value, Buffer(Vec::new()))
            .expect("postcard supports every stored type");
        let compressed = lz4_flex::compress_prepend_size(&serialised);
        let checksum = xxh3_64(&compressed).to_le_bytes();
        Self([checksum.as_slice(), &compressed].concat())
    }

    pub fn unpack<T: DeserializeOwned>(&self) -> Result<T> {
        self.decode().ok_or_else(|| {
            Error::new(Kind::Database, "the index is damaged").with_hint(REBUILD_HINT)
        })
    }

    fn decode<T: DeserializeOwned>(&self) -> Option<T> {
        let (checksum, compressed) = self.0.split_first_chunk()?;
        if u64::from_le_bytes(*checksum) != xxh3_64(compressed) {
            return None;
        }
        let serialised = lz4_flex::decompress_size_prepended(compressed).ok()?;
        postcard::from_bytes(&serialised).ok()
    }
}

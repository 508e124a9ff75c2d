//! The LEB128 integers of the cache formats.

pub fn write_varint(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

/// Each method returns `None` if the input is truncated or invalid.
pub struct VarintReader<'a> {
    bytes: &'a [u8],
}

impl<'a> VarintReader<'a> {
    pub fn new(bytes: &'a [u8]) -> VarintReader<'a> {
        VarintReader { bytes }
    }

    #[inline]
    pub fn remaining_len(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    pub fn read_bytes(&mut self, len: usize) -> Option<&'a [u8]> {
        self.bytes.split_off(..len)
    }

    #[inline(always)]
    pub fn read_varint(&mut self) -> Option<u32> {
        let (&first, rest) = self.bytes.split_first()?;
        let number;
        (number, self.bytes) = if first < 0x80 { (first.into(), rest) } else { split_long_varint(self.bytes)? };
        Some(number)
    }

    /// Reads a number if `is_present` is set, and otherwise returns `default`, which must be below 128. Avoids a branch
    /// on `is_present`, which is unpredictable.
    #[inline(always)]
    pub fn read_varint_if(&mut self, is_present: bool, default: u8) -> Option<u32> {
        let first = std::hint::select_unpredictable(is_present, self.bytes.first().copied().unwrap_or(0x80), default);
        if first >= 0x80 {
            return self.read_varint();
        }
        self.bytes = self.bytes.get(usize::from(is_present)..)?;
        Some(first.into())
    }

    /// Reads a count and that many items.
    #[inline]
    pub fn read_list<T>(&mut self, mut read_item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = self.read_varint()? as usize;
        let mut items = Vec::with_capacity(count.min(self.bytes.len()));
        for _ in 0..count {
            items.push(read_item(self)?);
        }
        Some(items)
    }
}

#[inline]
fn split_long_varint(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let mut number = 0;
    for (index, &byte) in bytes.iter().take(5).enumerate() {
        number |= u32::from(byte & 0x7f) << (7 * index);
        if byte < 0x80 {
            return Some((number, &bytes[index + 1..]));
        }
    }
    None
}

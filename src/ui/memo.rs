//! A cache with one entry, which lets a frame reuse text and drawings that have not changed instead of allocating.

/// The most recently computed value, and the key that it was computed for.
#[derive(Debug)]
pub struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    /// Returns the value for a key. It calls `compute` only if the key differs from that of the previous call.
    pub fn get(&mut self, key: K, compute: impl FnOnce() -> V) -> &V {
        self.0.take_if(|(cached_key, _)| *cached_key != key);
        let (_, value) = self.0.get_or_insert_with(|| (key, compute()));
        value
    }
}

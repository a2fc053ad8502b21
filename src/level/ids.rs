//! Typed indices, so that the compiler rejects, for example, a wall's index in a list of sectors.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

use serde::{Deserialize, Serialize};

pub trait Id: Copy {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($name:ident),*) => {
        /// An id as a saved game writes it, such as `{ "WallId": 7 }`. Its type lets the reader check every id.
        #[derive(Serialize, Deserialize)]
        #[expect(clippy::enum_variant_names, reason = "each variant is named after its type")]
        enum TaggedId { $($name(u32)),* }

        $(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(into = "TaggedId", try_from = "TaggedId")]
        pub struct $name(pub u32);

        impl From<$name> for TaggedId {
            fn from(id: $name) -> Self {
                Self::$name(id.0)
            }
        }

        impl TryFrom<TaggedId> for $name {
            type Error = &'static str;

            fn try_from(id: TaggedId) -> Result<Self, Self::Error> {
                if let TaggedId::$name(index) = id { Ok(Self(index)) } else { Err("an id has the wrong type") }
            }
        }

        impl Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*
    };
}

ids!(
    SectorId,
    WallId,
    MaterialId,
    KindId,
    PanelId,
    PrismId,
    ThingId,
    MoverGroupId,
    TriggerId,
    WeaponId,
    ItemId,
    DimmerId,
    VariableId,
    SpawnId
);

/// A vector that can be indexed only by ids of type `I`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct IdVec<I, T>(Vec<T>, #[serde(skip)] PhantomData<I>);

impl<I: Id, T> IdVec<I, T> {
    pub fn push(&mut self, item: T) -> I {
        self.0.push(item);
        I::new(self.0.len() - 1)
    }

    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.0.len()).map(I::new)
    }
}

impl<I, T> std::ops::DerefMut for IdVec<I, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self(items.into_iter().collect(), PhantomData)
    }
}

impl<I, T> Deref for IdVec<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

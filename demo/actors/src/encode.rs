//! Turns a value into bytes for the hash, the same on every platform and with every compiler.
//!
//! Compact formats such as `postcard` leave out types, so two unit structs are the same bytes, and
//! refuse the maps of unknown length that `#[serde(flatten)]` makes. Here each value starts with a tag
//! for its type, a struct or enum adds its name, and a list of values has an end marker.

use serde::ser::{self, Serialize, Serializer};

/// A value's own `Serialize` has failed.
#[derive(Debug, thiserror::Error)]
#[error("the value could not be serialized")]
pub(crate) struct Refused;

impl ser::Error for Refused {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

type Result<T = ()> = std::result::Result<T, Refused>;

#[rustfmt::skip]
enum Tag {
    Bool, I8, I16, I32, I64, I128, U8, U16, U32, U64, U128, F32, F64, Char,
    Str, Bytes, None, Some, Unit, Seq, Tuple, Map, Struct, Variant, Skipped, End,
}

#[derive(Default)]
pub(crate) struct Encoder {
    pub bytes: Vec<u8>,
    first_name: Option<&'static str>,
}

/// The name that `serde` gives a value's struct or enum. Unlike `type_name`, it does not depend on the
/// compiler. It is empty if the value has none.
pub(crate) fn name_of(value: &impl Serialize) -> &'static str {
    let mut encoder = Encoder::default();
    // A failure is reported when the value is hashed.
    _ = value.serialize(&mut encoder);
    encoder.first_name.unwrap_or_default()
}

impl Encoder {
    #[inline]
    fn put(&mut self, tag: Tag, bytes: &[u8]) -> &mut Self {
        self.bytes.push(tag as u8);
        self.bytes.extend_from_slice(bytes);
        self
    }

    /// Ends the text with a byte that UTF-8 never has.
    #[inline]
    fn text(&mut self, tag: Tag, text: &str) -> &mut Self {
        self.put(tag, text.as_bytes()).bytes.push(0xff);
        self
    }

    #[inline]
    fn name(&mut self, name: &'static str) -> &mut Self {
        self.first_name.get_or_insert(name);
        self.text(Tag::Struct, name)
    }

    #[inline]
    fn variant(&mut self, name: &'static str, index: u32) -> &mut Self {
        self.name(name).put(Tag::Variant, &index.to_le_bytes())
    }

    #[inline]
    fn done(&mut self) -> Result {
        Ok(())
    }
}

type Name = &'static str;

macro_rules! numbers {
    ($($method:ident($type:ty) $tag:ident,)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result {
            self.put(Tag::$tag, &value.to_le_bytes()).done()
        }
    )*};
}

impl Serializer for &mut Encoder {
    type Ok = ();
    type Error = Refused;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers! {
        serialize_i8(i8) I8, serialize_i16(i16) I16, serialize_i32(i32) I32,
        serialize_i64(i64) I64, serialize_i128(i128) I128,
        serialize_u8(u8) U8, serialize_u16(u16) U16, serialize_u32(u32) U32,
        serialize_u64(u64) U64, serialize_u128(u128) U128,
        serialize_f32(f32) F32, serialize_f64(f64) F64,
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Result {
        self.put(Tag::Bool, &[value.into()]).done()
    }

    #[inline]
    fn serialize_char(self, value: char) -> Result {
        self.put(Tag::Char, &u32::from(value).to_le_bytes()).done()
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Result {
        self.text(Tag::Str, value).done()
    }

    #[inline]
    fn serialize_bytes(self, value: &[u8]) -> Result {
        self.put(Tag::U64, &(value.len() as u64).to_le_bytes()).put(Tag::Bytes, value).done()
    }

    #[inline]
    fn serialize_none(self) -> Result {
        self.put(Tag::None, &[]).done()
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self.put(Tag::Some, &[]))
    }

    #[inline]
    fn serialize_unit(self) -> Result {
        self.put(Tag::Unit, &[]).done()
    }

    #[inline]
    fn serialize_unit_struct(self, name: Name) -> Result {
        self.name(name).serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, name: Name, index: u32, _: Name) -> Result {
        self.variant(name, index).done()
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Result {
        value.serialize(self.name(name))
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        _: Name,
        value: &T,
    ) -> Result {
        value.serialize(self.variant(name, index))
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self> {
        Ok(self.put(Tag::Seq, &[]))
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self> {
        Ok(self.put(Tag::Tuple, &[]))
    }

    #[inline]
    fn serialize_tuple_struct(self, name: Name, _: usize) -> Result<Self> {
        Ok(self.name(name))
    }

    #[inline]
    fn serialize_tuple_variant(self, name: Name, index: u32, _: Name, _: usize) -> Result<Self> {
        Ok(self.variant(name, index))
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Self> {
        Ok(self.put(Tag::Map, &[]))
    }

    #[inline]
    fn serialize_struct(self, name: Name, _: usize) -> Result<Self> {
        Ok(self.name(name))
    }

    #[inline]
    fn serialize_struct_variant(self, name: Name, index: u32, _: Name, _: usize) -> Result<Self> {
        Ok(self.variant(name, index))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Implements the traits for lists of values. A struct's also mark the fields that are skipped.
macro_rules! lists {
    ($($list:ident: $($method:ident($($key:ty)?)),+ $(| $skip:ident)?;)*) => {$(
        impl ser::$list for &mut Encoder {
            type Ok = ();
            type Error = Refused;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result {
                value.serialize(&mut **self)
            })+

            $(fn $skip(&mut self, _: Name) -> Result {
                self.put(Tag::Skipped, &[]).done()
            })?

            #[inline]
            fn end(self) -> Result {
                self.put(Tag::End, &[]).done()
            }
        }
    )*};
}

lists! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(Name) | skip_field;
    SerializeStructVariant: serialize_field(Name) | skip_field;
}

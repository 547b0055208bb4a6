//! Macros that define C items.
//!
//! In a test build each also describes its items in a constant, from which [`crate::header`] writes
//! the headers. A module may therefore use each macro once.

/// Exports functions. A body gives a `Result`: after an error or a panic, the hooks get the cause
/// and the caller gets zeros.
macro_rules! functions {
    ($(
        $(#[doc = $doc:expr])*
        fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $(-> $output:ty)? $body:block
    )*) => {
        $(
            $(#[doc = $doc])*
            #[unsafe(no_mangle)]
            pub(crate) extern "C" fn $name($($parameter: $type),*) $(-> $output)? {
                crate::error::guard(concat!(stringify!($name), "\0"), move || $body)
            }
        )*

        #[cfg(test)]
        pub(crate) const FUNCTIONS: &[crate::header::Item] =
            &[$(describe!([$($doc)*] $name $($output)?; $([] $parameter $type;)*)),*];
    };
}

/// Exports a getter and a setter for each line, in a module named `properties`.
///
/// The id's type must have the methods `get` and `set`, which lend a view to a closure. `as kind`
/// narrows a joint's view to that kind. A line names each C function with the view's method.
macro_rules! properties {
    ($id:ident: $id_type:ty as $kind:ident; $($line:tt)*) => {
        properties!(@ $id: $id_type, (.$kind()?); $($line)*);
    };
    ($id:ident: $id_type:ty; $($line:tt)*) => {
        properties!(@ $id: $id_type, (); $($line)*);
    };
    (@view $view:ident ($($narrow:tt)*)) => { $view $($narrow)* };
    (@ $id:ident: $id_type:ty, $narrow:tt; $(
        $what:literal, $value:ident: $type:ty,
        $getter:ident = $get:ident $(, $setter:ident = $set:ident)?;
    )*) => {
        pub(crate) mod properties {
            use super::*;

            functions!($(
                #[doc = concat!(" Returns ", $what, ".")]
                fn $getter($id: $id_type) -> $type {
                    $id.try_get(|view| Ok(properties!(@view view $narrow).$get()))
                }
                $(
                    #[doc = concat!(" Sets ", $what, ".")]
                    fn $setter($id: $id_type, $value: $type) {
                        #[allow(unused_mut, clippy::useless_conversion)]
                        $id.set(|mut view| {
                            let outcome = properties!(@view view $narrow).$set($value);
                            crate::error::Outcome::into_result(outcome)
                        })
                    }
                )?
            )*);
        }
    };
}

/// Defines structs with C's layout. Their default is all zeros.
macro_rules! structs {
    ($(
        $(#[doc = $doc:literal])*
        $(#[derive($($derive:path),*)])?
        struct $name:ident { $($(#[doc = $field_doc:literal])* $field:ident: $type:ty),* $(,)? }
    )*) => {
        $(
            $(#[doc = $doc])*
            #[derive(Clone, Copy, Default $($(, $derive)*)?)]
            #[allow(dead_code, reason = "some are only for the headers")]
            #[repr(C)]
            pub(crate) struct $name { $($(#[doc = $field_doc])* pub $field: $type),* }
        )*

        #[cfg(test)]
        pub(crate) const STRUCTS: &[crate::header::Item] =
            &[$(describe!([$($doc)*] $name; $([$($field_doc)*] $field $type;)*)),*];
    };
}

/// Defines enums. Each is a plain integer with constants, as C lets any value in.
macro_rules! enums {
    ($(
        $(#[doc = $doc:literal])*
        enum $name:ident { $($(#[doc = $case_doc:literal])* $case:ident = $value:literal),* $(,)? }
    )*) => {
        $(
            $(#[doc = $doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            #[repr(transparent)]
            pub(crate) struct $name(pub i32);

            $(
                $(#[doc = $case_doc])*
                #[allow(dead_code)]
                pub(crate) const $case: $name = $name($value);
            )*
        )*

        #[cfg(test)]
        pub(crate) const ENUMS: &[crate::header::Item] =
            &[$(describe!([$($doc)*] $name; $([$($case_doc)*] $case $value;)*)),*];
    };
}

/// Defines the types of callbacks. In C each is a function type, and here a pointer to one, which
/// may be null.
macro_rules! callbacks {
    ($(
        $(#[doc = $doc:literal])*
        fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $(-> $output:ty)?;
    )*) => {
        $(
            $(#[doc = $doc])*
            pub(crate) type $name = Option<extern "C" fn($($parameter: $type),*) $(-> $output)?>;
        )*

        #[cfg(test)]
        pub(crate) const CALLBACKS: &[crate::header::Item] =
            &[$(describe!([$($doc)*] $name $($output)?; $([] $parameter $type;)*)),*];
    };
}

#[cfg(test)]
macro_rules! describe {
    (
        [$($doc:expr)*] $name:ident $($output:ty)?;
        $([$($member_doc:literal)*] $member:ident $text:tt;)*
    ) => {
        crate::header::Item {
            doc: &[$($doc),*],
            name: stringify!($name),
            output: concat!("" $(, stringify!($output))?),
            members: &[$(crate::header::Member {
                doc: &[$($member_doc),*],
                name: stringify!($member),
                text: stringify!($text),
            }),*],
        }
    };
}

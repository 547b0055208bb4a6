//! Declares a definition: a struct with public fields, defaults and chainable setters.

/// A field is `name: Type = default`. Its setter takes `Type`, or `Argument` if the field is
/// written `name: Type as Argument = default`. `name: Type [no_setter] = default` gets none, so
/// that one of another form can be written.
macro_rules! definition {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $(
                $(#[$doc:meta])*
                $field:ident: $type:ty $(as $argument:ty)? $([$option:ident])? = $default:expr,
            )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $name {
            $(definition!(@setter [$($option)?] $(#[$doc])* $field: $type $(, $argument)?);)*
        }
    };
    (@setter [no_setter] $($field:tt)*) => {};
    (@setter [] $(#[$doc:meta])* $field:ident: $($types:ty),*) => {
        $(#[$doc])*
        #[must_use]
        pub fn $field(mut self, $field: definition!(@argument $($types),*)) -> Self {
            self.$field = $field.into();
            self
        }
    };
    (@argument $type:ty) => { $type };
    (@argument $type:ty, $argument:ty) => { $argument };
}
pub(crate) use definition;

//! The motor of a distance, prismatic, revolute or wheel joint.

/// Exports the getters and setters of a kind's motor, in a module named `motor`. `$axis` is the method of
/// [`Motor`](crate::state::Motor) that suits the kind.
macro_rules! motor_settings {
    (
        $kind:ident, $axis:ident, $strength:ident by $set:ident;
        $speed_doc:literal, $get_speed:ident, $set_speed:ident;
        $strength_doc:literal, $get_strength:ident, $set_strength:ident;
    ) => {
        pub(crate) mod motor {
            use crate::error::Result;
            use crate::state::Motor;
            use crate::types::b2JointId;

            fn get(id: b2JointId) -> Result<Motor> {
                id.read(|world, joint| Ok(world.records.joints[joint.$kind()?.id()].motor))
            }

            fn set(id: b2JointId, motor: Motor) -> Result {
                let [speed, strength] = motor.$axis()?;
                id.set(|joint| {
                    let mut joint = joint.$kind()?;
                    joint.set_motor_speed(speed).and_then(|()| joint.$set(strength))
                })?;
                id.write(|world, key| {
                    world.records.joints[key].motor = motor;
                    Ok(())
                })
            }

            functions!(
                #[doc = concat!(" Returns ", $speed_doc, ".")]
                fn $get_speed(jointId: b2JointId) -> f32 {
                    Ok(get(jointId)?.speed)
                }

                #[doc = concat!(" Sets ", $speed_doc, ".")]
                fn $set_speed(jointId: b2JointId, motorSpeed: f32) {
                    set(jointId, Motor { speed: motorSpeed, ..get(jointId)? })
                }

                #[doc = concat!(" Returns ", $strength_doc, ".")]
                fn $get_strength(jointId: b2JointId) -> f32 {
                    Ok(get(jointId)?.strength)
                }

                #[doc = concat!(" Sets ", $strength_doc, ". A negative one opposes the speed.")]
                fn $set_strength(jointId: b2JointId, $strength: f32) {
                    set(jointId, Motor { strength: $strength, ..get(jointId)? })
                }
            );
        }
    };
}

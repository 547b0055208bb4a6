//! Tests that the compiler refuses what an actor must not do.

/// Makes two doctests, which differ in the one statement of an actor's turn. The first must compile,
/// which shows that the second fails for that statement alone.
macro_rules! cases {
    ($($name:ident: $allowed:literal, $refused:literal;)*) => {$(
        #[doc = concat!("```\n", turn!($allowed), "\n```")]
        #[doc = concat!("```compile_fail\n", turn!($refused), "\n```")]
        mod $name {}
    )*};
}

macro_rules! turn {
    ($statement:literal) => {
        concat!(
            "use throng_actors::*;
            #[derive(Clone, serde::Serialize)]
            struct Other { health: u32 }
            impl Actor<u32> for Other {}
            impl Receive<u32> for Other {
                type Message = u32;
                fn receive(&mut self, _: u32, _: &mut Context<Self, u32>) -> Result { Ok(()) }
            }
            #[derive(Clone, serde::Serialize)]
            struct Me { other: Address<Other>, body: physics::BodyId }
            impl Actor<u32> for Me {
                fn update(&mut self, cx: &mut Context<Self, u32>) -> Result {
                    let Self { other, body } = *self;",
            $statement,
            "Ok(()) } }"
        )
    };
}

cases! {
    writing_another_body:
        "cx.physics().body(body)?;",
        "cx.physics().body_mut(body)?;";
    writing_through_a_view_of_another_body:
        "cx.physics().body(body)?.linear_velocity();",
        "cx.physics().body(body)?.set_linear_velocity([1.0, 0.0])?;";
    reaching_the_world_from_an_edit:
        "cx.edit_body(move |own| own.set_target_body(body))?;",
        "cx.edit_body(move |own| own.world.destroy_body(body))?;";
    writing_what_another_publishes:
        "let _ = cx.read::<Other>(other).unwrap().health;",
        "cx.read::<Other>(other).unwrap().health = 0;";
    reaching_the_state_of_another:
        "cx.body_of(other);",
        "cx.entities().get::<&mut Other>(other.entity());";
    writing_shared_data_at_once:
        "cx.edit_shared(|shared| *shared = 1);",
        "*cx.shared() = 1;";
    keeping_its_own_state_borrowed_in_a_command:
        "cx.edit_shared(move |_| _ = body);",
        "cx.edit_shared(move |_| self.body = body);";
    forging_an_address:
        "let _: Option<Address<Me>> = cx.address_of(other.entity());",
        "let _: Address<Me> = Address::new(other.entity());";
    sending_the_wrong_type:
        "cx.send(other, 1);",
        "cx.send(other, true);";
    writing_to_an_actor_that_takes_no_mail:
        "cx.me();",
        "cx.send(cx.me(), 1);";
}

//! Height levels.

use physics::Levels;

use crate::types::*;

functions!(
    /// Sets the height levels that a shape lies on, a bit for each of 32. Shapes touch only if they
    /// share one. Every shape starts on level 0 alone, which is the value 1.
    fn thShape_SetLevels(shapeId: b2ShapeId, levels: u32) -> bool {
        shapeId.edit(|world, key| {
            world.engine.shape_mut(key)?.set_levels(Levels::from_bits(levels));
            Ok(true)
        })
    }

    /// Returns the height levels that a shape lies on.
    fn thShape_GetLevels(shapeId: b2ShapeId) -> u32 {
        shapeId.get(|shape| shape.levels().bits())
    }

    /// Sets the height levels of all of a chain's segments.
    fn thChain_SetLevels(chainId: b2ChainId, levels: u32) -> bool {
        chainId.edit(|world, key| {
            world.engine.chain_mut(key)?.set_levels(Levels::from_bits(levels));
            Ok(true)
        })
    }
);

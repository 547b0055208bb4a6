//! The tree of boxes, for the caller's own use.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use physics::{Aabb, AabbTree, CastControl, ProxyId, Transform, Vec2};

use crate::error::{Error, Result, non_negative};
use crate::pointers::{Opaque, required, to_int};
use crate::types::*;

#[derive(Clone, Copy)]
struct Proxy {
    leaf: ProxyId,
    category: u64,
    user_data: u64,
    /// Whether it has been enlarged since it was last placed.
    is_enlarged: bool,
}

/// What `b2DynamicTree::nodes` points to. A leaf's item is its index in `proxies`.
#[derive(Default)]
struct Tree {
    boxes: AabbTree<i32>,
    proxies: Vec<Option<Proxy>>,
    vacant: Vec<i32>,
    /// How many calls are reading it. Their callbacks must not change it.
    readers: AtomicU32,
}

/// The id of a new proxy, or −1 if the call was refused.
#[repr(transparent)]
pub(crate) struct NewProxy(i32);

impl Default for NewProxy {
    fn default() -> Self {
        Self(-1)
    }
}

fn inner(tree: *const b2DynamicTree) -> Result<*mut Tree> {
    // SAFETY: the caller promises that it is null or valid.
    let nodes = required("tree", unsafe { tree.as_ref() })?.nodes;
    let missing = || Error::new("the tree was destroyed, or is not from b2DynamicTree_Create");
    if nodes.is_null() { Err(missing()) } else { Ok(nodes.cast()) }
}

fn read<T>(tree: *const b2DynamicTree, body: impl FnOnce(&Tree) -> Result<T>) -> Result<T> {
    // SAFETY: it is from `b2DynamicTree_Create`, and `write` is refused while it has readers.
    let tree = unsafe { &*inner(tree)? };
    tree.readers.fetch_add(1, Relaxed);
    let output = body(tree);
    tree.readers.fetch_sub(1, Relaxed);
    output
}

fn write<T>(tree: *mut b2DynamicTree, body: impl FnOnce(&mut Tree) -> Result<T>) -> Result<T> {
    if read(tree, |it| Ok(it.readers.load(Relaxed)))? > 1 {
        return Err(Error::new("the tree is locked: it cannot be changed during a query"));
    }
    // SAFETY: both pointers have been checked, and nothing else is borrowing them.
    let (inner, outer) = unsafe { (&mut *inner(tree)?, &mut *tree) };
    let output = body(inner)?;
    outer.proxyCount = to_int(inner.boxes.len());
    outer.nodeCount = (2 * outer.proxyCount - 1).max(0);
    Ok(output)
}

impl Tree {
    fn proxy(&self, id: i32) -> Result<Proxy> {
        let proxy = usize::try_from(id).ok().and_then(|it| *self.proxies.get(it)?);
        proxy.ok_or_else(|| Error::invalid("proxyId", id, "that of a proxy in this tree"))
    }

    fn change(&mut self, id: i32, change: impl FnOnce(&mut AabbTree<i32>, &mut Proxy)) -> Result {
        let mut proxy = self.proxy(id)?;
        change(&mut self.boxes, &mut proxy);
        self.proxies[id as usize] = Some(proxy);
        Ok(())
    }

    fn masked(&self, id: i32, mask: u64) -> Option<Proxy> {
        self.proxies[id as usize].filter(|it| it.category & mask != 0)
    }

    /// Sweeps a box. `visit` gets the current limit with each proxy's id and user data, and answers
    /// as the callbacks do.
    fn cast(
        &self,
        (start, way): (Aabb, Vec2),
        mut limit: f32,
        mask: u64,
        mut visit: impl FnMut(f32, i32, u64) -> f32,
    ) -> b2TreeStats {
        let mut leafVisits = 0;
        self.boxes.cast(start.center(), way, 0.5 * start.size(), limit, |id, _| {
            let Some(proxy) = self.masked(id, mask) else { return CastControl::Continue };
            leafVisits += 1;
            let answer = visit(limit, id, proxy.user_data);
            if answer > 0.0 && answer < limit {
                limit = answer;
            }
            if answer == 0.0 { CastControl::Stop } else { CastControl::ClipTo(limit) }
        });
        b2TreeStats { nodeVisits: 0, leafVisits }
    }
}

functions!(
    /// Makes an empty tree. Destroy it with `b2DynamicTree_Destroy`.
    fn b2DynamicTree_Create() -> b2DynamicTree {
        Ok(b2DynamicTree {
            nodes: Box::into_raw(Box::<Tree>::default()).cast(),
            ..Default::default()
        })
    }

    /// Frees a tree, and zeroes its struct.
    fn b2DynamicTree_Destroy(tree: *mut b2DynamicTree) {
        write(tree, |_| Ok(()))?;
        // SAFETY: the write shows that both pointers are valid and not borrowed.
        drop(unsafe { Box::from_raw(tree.replace(b2DynamicTree::default()).nodes.cast::<Tree>()) });
        Ok(())
    }

    /// Adds a box. Returns its proxy's id, or -1 if the call is refused.
    fn b2DynamicTree_CreateProxy(
        tree: *mut b2DynamicTree,
        aabb: b2AABB,
        categoryBits: u64,
        userData: u64,
    ) -> NewProxy {
        let aabb = aabb.checked("aabb")?;
        write(tree, |tree| {
            let id = tree.vacant.pop().unwrap_or_else(|| {
                tree.proxies.push(None);
                to_int(tree.proxies.len() - 1)
            });
            let leaf = tree.boxes.insert(aabb, id);
            tree.proxies[id as usize] = Some(Proxy {
                leaf,
                category: categoryBits,
                user_data: userData,
                is_enlarged: false,
            });
            Ok(NewProxy(id))
        })
    }

    /// Removes a proxy. A later one may get its id.
    fn b2DynamicTree_DestroyProxy(tree: *mut b2DynamicTree, proxyId: i32) {
        write(tree, |tree| {
            tree.boxes.remove(tree.proxy(proxyId)?.leaf);
            tree.proxies[proxyId as usize] = None;
            tree.vacant.push(proxyId);
            Ok(())
        })
    }

    /// Gives a proxy a new box, and a new place in the tree.
    fn b2DynamicTree_MoveProxy(tree: *mut b2DynamicTree, proxyId: i32, aabb: b2AABB) {
        let aabb = aabb.checked("aabb")?;
        write(tree, |tree| tree.change(proxyId, |boxes, proxy| boxes.relocate(proxy.leaf, aabb)))
    }

    /// Gives a proxy a new box where it hangs. This is cheap, but loosens the tree until it is
    /// rebuilt.
    fn b2DynamicTree_EnlargeProxy(tree: *mut b2DynamicTree, proxyId: i32, aabb: b2AABB) {
        let aabb = aabb.checked("aabb")?;
        write(tree, |tree| {
            tree.change(proxyId, |boxes, proxy| {
                boxes.update(proxy.leaf, aabb);
                proxy.is_enlarged = true;
            })
        })
    }

    /// Sets the categories of a proxy.
    fn b2DynamicTree_SetCategoryBits(tree: *mut b2DynamicTree, proxyId: i32, categoryBits: u64) {
        write(tree, |tree| tree.change(proxyId, |_, proxy| proxy.category = categoryBits))
    }

    /// Returns the categories of a proxy.
    fn b2DynamicTree_GetCategoryBits(tree: *mut b2DynamicTree, proxyId: i32) -> u64 {
        read(tree, |tree| Ok(tree.proxy(proxyId)?.category))
    }

    /// Returns the user data of a proxy.
    fn b2DynamicTree_GetUserData(tree: *const b2DynamicTree, proxyId: i32) -> u64 {
        read(tree, |tree| Ok(tree.proxy(proxyId)?.user_data))
    }

    /// Returns the box of a proxy.
    fn b2DynamicTree_GetAABB(tree: *const b2DynamicTree, proxyId: i32) -> b2AABB {
        read(tree, |tree| Ok(tree.boxes.aabb(tree.proxy(proxyId)?.leaf).into()))
    }

    /// Calls back for each proxy that overlaps a box and has a category in the mask.
    fn b2DynamicTree_Query(
        tree: *const b2DynamicTree,
        aabb: b2AABB,
        maskBits: u64,
        callback: b2TreeQueryCallbackFcn,
        context: Opaque,
    ) -> b2TreeStats {
        let (aabb, callback) = (aabb.checked("aabb")?, required("callback", callback)?);
        read(tree, |tree| {
            let mut found =
                tree.boxes.query(aabb).filter_map(|id| Some((id, tree.masked(id, maskBits)?)));
            let mut leafVisits = 0;
            found.all(|(id, proxy)| {
                leafVisits += 1;
                callback(id, proxy.user_data, context)
            });
            Ok(b2TreeStats { nodeVisits: 0, leafVisits })
        })
    }

    /// Calls back for each proxy that a ray meets and that has a category in the mask.
    fn b2DynamicTree_RayCast(
        tree: *const b2DynamicTree,
        input: Option<&b2RayCastInput>,
        maskBits: u64,
        callback: b2TreeRayCastCallbackFcn,
        context: Opaque,
    ) -> b2TreeStats {
        let (input, callback) = (*required("input", input)?, required("callback", callback)?);
        let [origin, way] = input.checked()?;
        let visit = |maxFraction, id, data| {
            callback(&b2RayCastInput { maxFraction, ..input }, id, data, context)
        };
        read(tree, |tree| {
            Ok(tree.cast((Aabb::around(origin, 0.0), way), input.maxFraction, maskBits, visit))
        })
    }

    /// Calls back for each proxy that the box of a moving shape meets and that has a category in
    /// the mask.
    fn b2DynamicTree_ShapeCast(
        tree: *const b2DynamicTree,
        input: Option<&b2ShapeCastInput>,
        maskBits: u64,
        callback: b2TreeShapeCastCallbackFcn,
        context: Opaque,
    ) -> b2TreeStats {
        let (input, callback) = (*required("input", input)?, required("callback", callback)?);
        let start = input.proxy.to_geometry()?.aabb(Transform::IDENTITY);
        let (way, limit) = (
            input.translation.checked("translation")?,
            non_negative("maxFraction", input.maxFraction)?,
        );
        let visit = |maxFraction, id, data| {
            callback(&b2ShapeCastInput { maxFraction, ..input }, id, data, context)
        };
        read(tree, |tree| Ok(tree.cast((start, way), limit, maskBits, visit)))
    }

    /// Returns the number of branches above the deepest proxy.
    fn b2DynamicTree_GetHeight(tree: *const b2DynamicTree) -> i32 {
        read(tree, |tree| Ok(to_int(tree.boxes.height())))
    }

    /// Returns the sum of the perimeters of the branches below the root, over that of the root. The
    /// lower it is, the faster the tree.
    fn b2DynamicTree_GetAreaRatio(tree: *const b2DynamicTree) -> f32 {
        read(tree, |tree| {
            let girth = |aabb: Aabb| f64::from(aabb.size().element_sum());
            let (root, mut all, mut leaves) = (girth(tree.boxes.bounds()), 0.0, 0.0);
            let enter = |aabb| {
                all += girth(aabb);
                true
            };
            tree.boxes.traverse(enter, |aabb, _| leaves += girth(aabb));
            Ok(if root > 0.0 { at_least(((all - leaves - root) / root) as f32, 0.0) } else { 0.0 })
        })
    }

    /// Returns a box that holds every proxy, or zeros if there is none.
    fn b2DynamicTree_GetRootBounds(tree: *const b2DynamicTree) -> b2AABB {
        read(tree, |it| {
            Ok(if it.boxes.is_empty() { b2AABB::default() } else { it.boxes.bounds().into() })
        })
    }

    /// Counts the proxies.
    fn b2DynamicTree_GetProxyCount(tree: *const b2DynamicTree) -> i32 {
        read(tree, |tree| Ok(to_int(tree.boxes.len())))
    }

    /// Restores the quality of the parts that have changed, or of the whole. Returns the number of
    /// proxies.
    fn b2DynamicTree_Rebuild(tree: *mut b2DynamicTree, fullBuild: bool) -> i32 {
        write(tree, |Tree { boxes, proxies, .. }| {
            if fullBuild {
                boxes.rebuild_all()
            } else {
                boxes.rebuild()
            }
            boxes.clear_moved();
            proxies.iter_mut().flatten().for_each(|proxy| proxy.is_enlarged = false);
            Ok(to_int(boxes.len()))
        })
    }

    /// Returns about how many bytes the tree holds.
    fn b2DynamicTree_GetByteCount(tree: *const b2DynamicTree) -> i32 {
        // A proxy comes with a leaf and a branch, each a box and two links.
        const PER_PROXY: usize = size_of::<Option<Proxy>>() + 2 * (size_of::<Aabb>() + 8);
        read(tree, |tree| Ok(to_int(size_of::<Tree>() + tree.proxies.capacity() * PER_PROXY)))
    }

    /// Reports to the assert function if a query of some proxy's own box does not find it.
    fn b2DynamicTree_Validate(tree: *const b2DynamicTree) {
        read(tree, |Tree { boxes, proxies, .. }| {
            let is_lost = |(id, it): &(i32, Proxy)| {
                !boxes.query(boxes.aabb(it.leaf)).any(|found| found == *id)
            };
            let lost = (0..).zip(proxies).filter_map(|(id, it)| Some((id, (*it)?))).find(is_lost);
            lost.map_or(Ok(()), |(id, _)| {
                Err(Error::new(format_args!("proxy {id} cannot be found")))
            })
        })
    }

    /// Reports to the assert function if a proxy has been enlarged since the last rebuild.
    fn b2DynamicTree_ValidateNoEnlarged(tree: *const b2DynamicTree) {
        read(tree, |tree| {
            let enlarged = tree.proxies.iter().position(|it| it.is_some_and(|it| it.is_enlarged));
            enlarged.map_or(Ok(()), |id| Err(Error::new(format_args!("proxy {id} is enlarged"))))
        })
    }
);

//! What each benchmark scene shows.

use crate::catalog::Recipe;

pub(super) fn of(recipe: Recipe) -> String {
    let summary = match recipe.name {
        "crowd_clash" => "Two armies walk into each other",
        "crowd_crates" => "Two armies walk into a field of boxes",
        "crowd_rts" => "Two armies with drives and push rules meet among boxes that have friction",
        "crowd_converge" => "Every unit walks to the centre: the densest case",
        "crowd_march" => "An army marches in loose order, and hardly touches",
        "crowd_mixed" => "Units of many sizes, with friction, walk to the centre",
        "crowd_100k" => "A crowd of ten times the usual size walks to the centre",
        "crowd_idle" => "One unit in a hundred walks, beside the rest, which sleep",
        "crowd_churn" => "Two armies clash, while each tick replaces one unit in a hundred",
        "crowd_obstacles" => "Units walk to the centre through a grid of pillars",
        "crowd_far" => "One of five crowds that converge, kilometres apart",
        "ball_pit" => "Balls with friction fall into a container",
        "crowd_maze" => "A crowd follows a flow field to the middle room of a dungeon",
        "crowd_maze_events" => "The dungeon's crowd, with every contact event read in each tick",
        "crowd_vehicles" => "Two armies clash, and one unit in ten is a box that can turn",
        "compounds" => "a column of two-piece bodies collapses into a bin",
        "joint_grid" => "a net of hinged circles hangs from its top edge",
        "junkyard" => "a plough goes to and fro through a heap of pentagons",
        "large_pyramid" => "one tall pyramid of squares stands still",
        "many_pyramids" => "rows of small pyramids, each an island",
        "rain" => "columns of ragdolls fall on five floors",
        "smash" => "a heavy box flies into a sleeping block of small ones",
        "spinner" => "a motor turns a bar through a bowl of small shapes",
        "tumbler" => "a motor turns a square drum full of small squares",
        "washer" => "a drum with paddles tumbles small squares",
        _ => "",
    };
    match Recipe::CLASSICS.iter().any(|classic| classic.name == recipe.name) {
        true => format!("Box2D's benchmark: {summary}"),
        false => summary.into(),
    }
}

#[test]
fn every_recipe_has_a_summary_of_its_own() {
    let summaries: std::collections::BTreeSet<_> = Recipe::ALL.iter().map(|&it| of(it)).collect();
    assert_eq!(summaries.len(), Recipe::ALL.len());
    assert!(summaries.iter().all(|it| it.ends_with(char::is_alphabetic)), "{summaries:?}");
}

//! What each kind of work costs.
//!
//! The methods of a portfolio take turns by counted work and not by the clock, so these prices
//! decide whose turn it is, and with that which plan is found. A unit is about a nanosecond.

/// An amount of computing.
pub(crate) type Work = u64;

pub(crate) const MILLISECOND: Work = 1_000_000;

/// For SAT: preparing for one action, making and loading one clause, and a tick of the solver.
pub(crate) const SAT_PER_ACTION: Work = 1500;
pub(crate) const SAT_PER_CLAUSE: Work = 80;
pub(crate) const SAT_PER_TICK: Work = 8;

/// A registry of more states no longer fits in the processor's cache.
const STATES_IN_CACHE: usize = 43_690;

/// Each line becomes a function from the sizes of a job to its price.
macro_rules! prices {
    ($($job:ident($($size:ident),*) = $price:expr;)*) => {
        $(#[inline]
        pub(crate) const fn $job($($size: usize),*) -> usize {
            $price
        })*
    };
}

prices! {
    // Preparation.
    ground_action() = 2000;
    compile_action() = 100;
    relax_action(conditional_effects) = 50 + 100 * conditional_effects;
    find_relevant(preconditions) = 20 * preconditions;
    restrict(operators, kept, atoms) = 1000 + 4 * operators + 40 * kept + 10 * atoms;
    label_atom(operators) = 3 * operators;
    label_operator(atoms, words) = atoms * (4 + words / 2);
    order_landmark(atoms) = 20 + 10 * atoms;

    // The search space.
    test_action() = 8;
    scan_candidates(actions) = 6 + 3 * actions;
    list_applicable(words, actions) = words + 10 * actions;
    apply_action(words) = 25 + words / 2;
    apply_conditional_effects(effects) = 5 * effects;
    test_mutexes(words) = 5 + words / 2;
    reset_rules(rules) = rules / 4;
    release_negations(facts) = 3 * facts;
    derive_atom(rules) = 8 + 2 * rules;
    unpack_state(fields, true_bits) = 60 + 5 * fields + 3 * true_bits;
    register_state(states, packed_words, words) =
        50 + 3 * packed_words + words + if states > STATES_IN_CACHE { 100 } else { 0 };

    // Heuristics.
    make_ff(operators) = 10 * operators;
    typical_evaluation(operators) = 1000 + 2 * operators;
    ff_reset(operators, atoms) = 100 + (2 * operators + atoms) / 4;
    ff_settle_atom(operators) = 20 + 2 * operators;
    ff_fire_operator() = 8;
    ff_extract(subgoals) = 20 * subgoals;
    hmax_reset(operators) = 100 + operators / 2;
    hmax_settle_atom(operators) = 20 + 4 * operators;
    hmax_update_atom(operators) = 20 + 5 * operators;
    hmax_update_operator() = 25;
    lm_cut_extend_zone(achievers) = 20 + 8 * achievers;
    lm_cut_inherit(actions, cuts) = actions / 4 + 10 * cuts;
    sum_goal_costs(goals) = 5 + goals;
    accept_landmark() = 2;
    count_landmarks(landmarks, words) = 2 * landmarks + words;
    novelty_of_state(words) = 25 + 2 * words;
    novelty_of_atom(words) = 20 + words;
    novelty_new_class(atoms) = atoms;
    novelty_new_row(words) = 3 * words;

    // Searches.
    astar_pop() = 80;
    astar_push() = 30;
    greedy_pop() = 120;
    greedy_push(actions) = 400 + 15 * actions;
    bfws_pop() = 150;
    bfws_push() = 100;
    bfws_recall_subgoals(words, met) = words + 5 * met;
    lookahead_begin(operators) = 50 * operators;
    lookahead_test_operator() = 10;
    lookahead_substitute(achievers) = 8 * achievers;
    neighbourhood_expand(actions) = 100 + 10 * actions;
    dijkstra_pop(edges) = 50 + 15 * edges;
    column_pop() = 80;
    column_push(tested, applicable) = 100 + 4 * tested + 30 * applicable;
    split_step(facts) = 20 + 6 * facts;
    regress_step(words, effects) = 40 + 2 * words + 10 * effects;
    list_step(edges) = 100 + 15 * edges;

    // Numbers.
    widen_range(updates) = 100 + 1500 * updates;
    finite_case(choices) = 2000 * choices;
    update_fluents(updates, fluents) = 10 + 25 * updates + fluents / 2;
    compare(comparisons) = 8 * comparisons;
    ff_repeat() = 12;
    test_dominance(rivals, fluents) = 100 + 2 * fluents + rivals * (4 + fluents);

    // Schedules.
    copy_schedule(events, stamps) = 30 + 2 * events + stamps;
    stamp() = 20;

    // Abstractions.
    factor_action(effects) = 200 + 60 * effects;
    find_neighbours(actions) = 100 * actions;
    make_factor(actions, atoms, values) = 50 * actions + atoms * (30 + 4 * values);
    select_rules(conditions) = 10 + 5 * conditions;
    judge_rules(rules) = 10 * rules;
    project_actions(roles, labels, values, atoms) =
        2000 + 15 * roles + labels * (80 + values / 2) + 20 * values + 4 * atoms;
    explore_state(variables, words) = 20 + variables * (10 + words / 2);
    explore_transitions(count) = 20 * count;
    test_abstract_state(variables) = 30 + variables * (15 + variables / 2);
    invert_transitions(states, transitions) = 30 * states + 15 * transitions;
    price_labels(actions, labels) = 50 + actions + 4 * labels;
    reset_distances(states) = 150 + states;
    settle_abstract_state(transitions) = 30 + 6 * transitions;
    saturate(states, transitions) = 50 + 8 * states + 2 * transitions;
    list_pattern() = 100;
    grow_pattern(size) = 150 * size;
    replay_label(actions, atoms) = 500 + 10 * actions + atoms;
    read_values(states, atoms) = states * (50 + atoms);
    survey(samples, variables, actions) = samples * (12 + 2 * variables) + 5 * actions;
    order_projections(projections, actions) = 500 + 100 * projections + actions / 4;
    read_samples(samples) = samples;
    judge_partition(samples) = 100 * samples;
    store_distances(states) = 20 * states;
    rank_atom(projections) = 3 + projections;
    look_up(projections) = 20 + 12 * projections;

    // Pruning.
    stubborn_reset(actions, goals) = 30 + actions / 128 + 3 * goals;
    stubborn_include(actions) = 20 + 15 * actions;
    refine_colours(vertices, edges) = 5 * vertices + 4 * edges;
    check_symmetry(actions) = 1500 * actions;
    test_symmetry(facts) = 6 + 2 * facts;
    compare_actions(actions) = 40 + 25 * actions;
    apply_symmetry(facts) = 30 + 4 * facts;

    // Mutexes.
    h2_prepare_action() = 150;
    h2_visit_action() = 15;
    h2_test_action(atoms, words) = (atoms + 2) * (5 + words / 2);
    h2_extend_row(words, new_pairs) = 15 + 2 * words + 8 * new_pairs;
    h2_turn_round(atoms, words) = 3 * atoms * words;
}

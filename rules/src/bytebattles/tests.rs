use super::ByteBattles;
use super::abilities::ABILITIES;
use super::link::{LinkId, Square};
use super::notation::{parse_hand, parse_links};
use super::state::Terrain;
use crate::properties::{check_properties, play, start};
use crate::{Game, Rng, Seat, Status, View};

/// The links of both sides in these tests: `a` is V1, `b` D4, `c` V3, `d` V2, `e` D3, `f` V4, `g` D2 and `h` D1.
const LINKS: &str = "V1 D4 V3 V2 D3 V4 D2 D1";

fn disguise(game: &mut ByteBattles, viewer: Seat, rng: &mut Rng) {
    let side = &mut game.state.sides[viewer.other()];
    for link in side.links.iter_mut().filter(|link| !link.revealed) {
        (link.identity.is_virus, link.identity.strength) = (rng.below(2) == 0, 1 + rng.below(4) as u8);
    }
    side.cards
        .iter_mut()
        .filter(|card| !card.used)
        .for_each(|card| card.kind = rng.below(ABILITIES.len()) as u8);
    rng.shuffle(&mut side.cards);
}

#[test]
fn has_the_shared_properties() {
    check_properties("--turns=80", disguise);
}

fn id(letter: char) -> LinkId {
    LinkId::all().find(|link| link.letter() == letter).unwrap()
}

struct Rig(ByteBattles);

/// Sets up a game in which both sides hold `cards`. Each link in `moved` stands on the given row and column.
fn rig(cards: &str, moved: &[(char, i8, i8)]) -> Rig {
    let mut rig = Rig(start("", 1));
    rig.run(&[LINKS, cards, LINKS, cards].join(";"));
    moved.iter().for_each(|&(link, row, column)| rig.0.state[id(link)].at = Some(Square(row, column)));
    rig
}

impl Rig {
    /// Plays the commands, which are separated by `;`. Returns the result of the last one.
    fn run(&mut self, commands: &str) -> String {
        commands.split(';').map(|command| play(&mut self.0, command).expect(command)).last().unwrap()
    }

    fn refuses(&mut self, command: &str, why: &str) {
        let refusal = play(&mut self.0, command).expect_err(command);
        assert!(refusal.contains(why), "{command}: {refusal}");
    }

    fn at(&self, link: char) -> Option<(i8, i8)> {
        self.0.state[id(link)].at.map(|Square(row, column)| (row, column))
    }

    /// Player 1's data and viruses, then player 2's.
    fn downloads(&self) -> [[u8; 2]; 2] {
        self.0.state.sides.0.map(|side| [side.data, side.viruses])
    }

    fn revealed(&self) -> String {
        LinkId::all().filter(|&link| self.0.state[link].revealed).map(LinkId::letter).collect()
    }

    fn winner(&self) -> Option<Seat> {
        let Status::Over(outcome) = self.0.status() else { panic!("the game goes on") };
        outcome.winner
    }
}

#[test]
fn a_person_sees_the_traditional_drawing() {
    let expected = "Player 1:\nDownloaded: 0D, 0V\nAbilities: 5\na: V1 b: D4 c: V3 d: V2\ne: D3 f: V4 g: D2 h: D1\n\
        ========\nabcSSfgh\n...de...\n........\n........\n........\n........\n...DE...\nABCSSFGH\n========\n\
        Player 2:\nDownloaded: 0D, 0V\nAbilities: 5\nA: ? B: ? C: ? D: ?\nE: ? F: ? G: ? H: ?\n";
    assert_eq!(rig("LFDSP", &[]).0.view(Seat::One).drawing().unwrap(), expected);
}

#[test]
fn moves_that_break_a_rule_are_refused() {
    let mut it = rig("WFDSP", &[]);
    it.refuses("move a left", "far edge");
    it.refuses("move a up", "far edge");
    it.refuses("move a right", "own side");
    it.refuses("move c right", "port");
    it.refuses("move A down", "opponent's");
    it.refuses("pass", "move LINK");
    it.run("ability 1 1 0");
    it.refuses("move a down", "wall");
    it.refuses("ability 2 4 4", "at most one ability");
    it.run("MOVE B DOWN;move a up");
    assert_eq!((it.at('b'), it.at('A')), (Some((1, 1)), Some((6, 0))));
    it.refuses("ability 1 4 4", "has been used");
}

#[test]
fn the_mover_downloads_a_link_that_leaves_or_enters_a_port() {
    let mut it = rig("LFDSP", &[('b', 7, 1), ('B', 4, 4), ('A', 1, 3), ('d', 3, 3)]);
    assert_eq!(it.run("move b down;move A up"), "escaped");
    assert_eq!((it.downloads(), it.revealed(), it.at('b')), ([[1, 0], [0, 1]], "bA".into(), None));
    it.refuses("move b down", "downloaded");
}

#[test]
fn the_stronger_wins_a_battle_and_the_attacker_wins_a_tie() {
    for (attacker, defender, result, downloads) in [
        ('b', 'G', "won", [[1, 0], [0, 0]]),
        ('g', 'D', "won", [[0, 1], [0, 0]]),
        ('h', 'C', "lost", [[0, 0], [1, 0]]),
    ] {
        let mut it = rig("LFDSP", &[(attacker, 3, 3), (defender, 4, 3)]);
        assert_eq!((&*it.run(&format!("move {attacker} down")), it.downloads()), (result, downloads));
        assert_eq!(it.at(if result == "won" { attacker } else { defender }), Some((4, 3)));
        assert_eq!(it.revealed(), format!("{attacker}{defender}"));
    }
}

#[test]
fn a_firewall_acts_before_the_battle_and_stays() {
    let mut it = rig("LFDSP", &[('h', 2, 3), ('F', 4, 3), ('B', 3, 4)]);
    assert_eq!(it.run("ability 2 3 3;move h down;move F up"), "burned");
    assert_eq!((it.downloads(), it.revealed()), ([[0, 0], [0, 1]], "F".into()));
    assert_eq!(it.run("move a down;move B left"), "won", "data passes the firewall, and then fights");
    it.run("move a down;move B left");
    assert_eq!(it.0.view(Seat::Two).board[3], "..Bm....");
}

#[test]
fn a_firewall_reveals_data_and_needs_an_empty_square() {
    let mut it = rig("FFWSP", &[('B', 4, 3)]);
    for (square, why) in
        [("0 3", "not empty"), ("0 0", "not empty"), ("8 0", "off the board"), ("a", "square")]
    {
        it.refuses(&format!("ability 1 {square}"), why);
    }
    it.run("ability 1 3 3;move a down");
    it.refuses("ability 3 3 3", "not empty");
    assert_eq!((&*it.run("move B up"), it.revealed()), ("moved", "B".into()));
}

#[test]
fn a_boost_waits_for_the_links_next_move_and_jumps_a_wall() {
    let mut it = rig("LWDSP", &[]);
    it.refuses("ability 1 A", "your own");
    it.run("ability 1 a;move h down;ability 2 1 0;move H up;move a down");
    assert_eq!(it.at('a'), Some((2, 0)));
    it.run("move H up;move a down");
    assert_eq!(it.at('a'), Some((3, 0)));
}

#[test]
fn a_boost_leaves_by_the_far_edge_but_not_by_a_side() {
    let mut it = rig("LWDSP", &[('b', 6, 1)]);
    it.run("ability 1 b");
    it.refuses("move b left", "far edge");
    assert_eq!((&*it.run("move b down"), it.downloads()), ("escaped", [[1, 0], [0, 0]]));
}

#[test]
fn download_scan_and_polarize_keep_to_their_targets() {
    let mut it = rig("DSSPP", &[]);
    it.refuses("ability 1 a", "enemy link");
    it.refuses("ability 2 a", "enemy link");
    it.refuses("ability 4 A", "revealed");
    it.run("ability 2 A;move a down;move H up");
    it.refuses("ability 3 A", "unrevealed");
    it.run("ability 4 A;move a down;move H up;ability 1 A;move a down;move H up");
    assert_eq!(it.downloads(), [[1, 0], [0, 0]], "V1 became D1");
    it.refuses("ability 5 A", "downloaded");
    it.run("ability 5 b");
    assert_eq!((it.0.state[id('b')].identity.to_string(), it.revealed()), ("V4".into(), "A".into()));
}

#[test]
fn backup_needs_a_free_previous_square_and_works_once() {
    let mut it = rig("BBWSP", &[]);
    it.refuses("ability 1 a", "has moved");
    it.run("move a down;ability 1 a;move H up");
    assert_eq!(it.at('a'), Some((0, 0)));
    it.refuses("ability 1 a", "has moved");
    it.run("ability 3 7 7;move a down");
    it.refuses("ability 2 H", "wall");
    it.run("move H up;move b left");
    it.refuses("ability 2 a", "a link now stands");
}

#[test]
fn backup_onto_an_enemy_firewall_burns_a_virus() {
    let mut it = rig("BFWSP", &[]);
    it.run("move a down;ability 2 0 0;move H up;move h down;ability 1 a");
    assert_eq!((it.at('a'), it.downloads()), (None, [[0, 1], [0, 0]]));
}

#[test]
fn move_twice_gives_two_moves_and_the_first_can_win() {
    let mut it = rig("MMDSP", &[('b', 7, 1), ('B', 4, 4)]);
    it.run("ability 1;move a down");
    it.refuses("ability 2", "at most one ability");
    it.run("move a down;move H up");
    it.0.state.sides[Seat::One].data = 3;
    it.run("ability 2;move b down");
    assert_eq!(it.winner(), Some(Seat::One));
}

#[test]
fn an_ability_can_win_with_data_or_lose_with_a_virus() {
    for (link, winner) in [('B', Seat::One), ('A', Seat::Two)] {
        let mut it = rig("DFLSP", &[]);
        let side = &mut it.0.state.sides[Seat::One];
        (side.data, side.viruses) = (3, 3);
        it.run(&format!("ability 1 {link}"));
        assert_eq!(it.winner(), Some(winner));
    }
}

#[test]
fn a_player_with_no_move_is_skipped_and_a_deadlock_draws() {
    let mut it = rig("WFDSP", &[]);
    LinkId::all().filter(|link| link.index > 0).for_each(|link| it.0.state[link].at = None);
    [Square(6, 0), Square(7, 1), Square(0, 1), Square(1, 1)]
        .into_iter()
        .for_each(|at| it.0.state.build(at, Terrain::Wall));
    it.run("move a down;move a up");
    assert_eq!(it.0.status(), Status::turn_of(Seat::One));
    it.run("ability 1 1 0");
    assert_eq!(it.winner(), None);
}

#[test]
fn the_turn_cap_draws() {
    let mut it = Rig(start("--turns=2 --ability1=LFDSP --ability2=LFDSP", 1));
    it.run("random;random;ability 3 A;move a down;move H up");
    assert_eq!(it.winner(), None);
}

#[test]
fn a_wrong_hand_or_list_of_links_says_what_is_wrong() {
    for (hand, why) in [("LFDS", "4 cards"), ("LLLFD", "more than 2 of L"), ("LFDSZ", "'Z' is not a card")] {
        assert!(parse_hand(hand).unwrap_err().contains(why), "{hand}");
    }
    for (links, why) in
        [("V1 D4", "lacks D1"), ("V1\nv1\n", "line 2: V1 is listed twice"), ("V5", "not a link")]
    {
        assert!(parse_links(links).unwrap_err().contains(why), "{links}");
    }
}

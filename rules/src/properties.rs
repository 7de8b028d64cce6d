//! The properties that every game must have, tested on seeded random play. Each game's tests call [`check_properties`].

use super::tool::Tool;
use super::{
    FaultKind, Game, NoFiles, Occupant, Options, Rng, Seat, SeatList, Seed, Setup, Status, ToJson, View,
};

const SEEDS: u64 = 6;
const MOST_TURNS: usize = 5000;

/// Starts a game with these options. The settings are converted to JSON and back, as they are for a log.
pub fn start<G: Game>(options: &str, seed: u64) -> G {
    let options =
        Options::from_flags(&G::info().options, options.split_whitespace()).unwrap().parse().unwrap();
    let (seed, occupants) = (Seed::from(seed), SeatList::filled(2, Occupant::Program));
    let mut setup = Setup {
        seed,
        series: true,
        map: None,
        occupants,
        files: &NoFiles,
        scripts: SeatList::filled(2, None),
    };
    let settings = serde_json::to_value(G::configure(options, &mut setup).unwrap()).unwrap();
    G::new(serde_json::from_value(settings).unwrap(), seed).unwrap()
}

/// Plays a reply. Returns the move's result, or the reason why it was refused.
pub fn play<G: Game>(game: &mut G, reply: &str) -> Result<String, String> {
    let chosen = game.parse(reply).map_err(|error| error.to_string())?;
    game.play(chosen).map_err(|error| error.to_string())
}

/// Returns everything that a seat can be shown, as one string.
fn exposure<G: Game>(game: &G, seat: Seat) -> String {
    let (view, mut bytes) = (game.view(seat), Vec::new());
    view.write_prompt(&mut bytes);
    view.write_json(&mut bytes);
    (view.settings(), view.scene(), view.drawing(), view.request(), view.answer("abilities"))
        .write_json(&mut bytes);
    if game.status() == Status::turn_of(seat) {
        (view.legal_moves(), view.tools()).write_json(&mut bytes);
    }
    String::from_utf8(bytes).unwrap()
}

fn scene<G: Game>(game: &G, viewer: Option<Seat>) -> super::scene::Scene {
    let overview = game.overview().filter(|_| viewer.is_none());
    overview.unwrap_or_else(|| game.view(viewer.unwrap_or(Seat::One)).scene())
}

/// Damages `reply` at random. The result may be nearly right, or nonsense.
fn mangled(reply: &str, rng: &mut Rng) -> String {
    const ODDITIES: [&str; 14] = [
        "0",
        "-1",
        "1",
        "9",
        "99999999999999999999",
        "-9223372036854775808",
        "a",
        "A",
        "é",
        "",
        "up",
        "last",
        "ability",
        "\u{202e}",
    ];
    let mut words: Vec<&str> = reply.split(' ').collect();
    for _ in 0..=rng.below(2) {
        let (at, odd) = (rng.below(words.len() + 1), *rng.pick(&ODDITIES).unwrap());
        match words.get_mut(at) {
            Some(word) => *word = odd,
            None => words.push(odd),
        }
    }
    words.join(" ")
}

fn check_tools<G: Game>(game: &G, tools: &[Tool], rng: &mut Rng) {
    for tool in tools {
        if let Some(choice) = rng.pick(&tool.choices) {
            let reply = tool.reply(&choice.cells).unwrap();
            assert!(play(&mut game.clone(), &reply).is_ok(), "{} offers {reply:?}", tool.label);
        }
    }
}

/// Plays random games with these options, and checks the properties on every turn.
///
/// `disguise` must change whatever the given seat may not know, and nothing else.
pub fn check_properties<G: Game>(options: &str, disguise: fn(&mut G, Seat, &mut Rng)) {
    for seed in 0..SEEDS {
        let (mut game, mut twin) = (start::<G>(options, seed), start::<G>(options, seed));
        let mut rng = Seed::from(seed).derive("test").rng();
        for turn in 0.. {
            assert!(turn < MOST_TURNS, "the game does not end");
            let Some(seat) = game.status().first_mover() else { break };
            let reply = rng.pick(&game.view(seat).legal_moves()).cloned();
            let wrong = mangled(reply.as_deref().or(G::info().give_up).unwrap(), &mut rng);
            let (mut tried, before) = (game.clone(), exposure(&game, seat));
            let refusal = play(&mut tried, &wrong).err();
            assert!(
                refusal.is_none() || exposure(&tried, seat) == before,
                "refusing {wrong:?} changed the game"
            );
            for viewer in Seat::BOTH {
                let mut disguised = game.clone();
                disguise(&mut disguised, viewer, &mut rng);
                assert_eq!(exposure(&disguised, viewer), exposure(&game, viewer), "a secret shows");
                if viewer == seat {
                    assert_eq!(disguised.diagnose(&wrong), game.diagnose(&wrong), "a hint tells a secret");
                    assert_eq!(play(&mut disguised, &wrong).err(), refusal, "a refusal tells a secret");
                }
            }
            check_tools(&game, &game.view(seat).tools(), &mut rng);
            let viewers = [None, Some(Seat::One), Some(Seat::Two)];
            let scenes_before = viewers.map(|viewer| scene(&game, viewer));
            let [first, second] = [&mut game, &mut twin].map(|game| match &reply {
                Some(reply) => play(game, reply).unwrap(),
                None => format!("{:?}", game.penalize(FaultKind::Illegal, G::info().give_up, false)),
            });
            assert_eq!(first, second, "the same seed and replies gave another result");
            for (viewer, mut patched) in viewers.into_iter().zip(scenes_before).filter(|_| reply.is_some()) {
                if let Some(patch) = game.patch(viewer, &patched) {
                    let mut highlighted = patched.highlighted();
                    patch.apply(&mut patched, &mut highlighted);
                    assert_eq!(patched, scene(&game, viewer), "a patch does not give the next scene");
                }
            }
        }
        assert_eq!((game.status(), scene(&game, None)), (twin.status(), scene(&twin, None)));
    }
}

//! Finds the programs that a Makefile links. The Makefile is only parsed, because even `make -n` would run parts of it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Component, Path};

use super::candidate::{Candidate, Kind, is_foreign};
use crate::intake::tree::{Tree, has_extension};
use crate::text::{joined, shell_command};

const NOT_PROGRAMS: [&str; 12] =
    ["o", "a", "so", "dylib", "d", "h", "c", "cpp", "hpp", "class", "jar", "txt"];
/// This limit and `MAX_LENGTH` bound the expansion of variables that refer to each other.
const MAX_DEPTH: u32 = 6;
const MAX_LENGTH: usize = 16 << 10;

#[derive(Default)]
struct Makefile {
    variables: HashMap<String, String>,
    rules: Vec<Rule>,
}

struct Rule {
    targets: String,
    prerequisites: String,
    recipe: Vec<String>,
}

pub fn programs(tree: &Tree, path: &Path) -> Vec<Candidate> {
    let makefile = Makefile::parse(&tree.text(path));
    candidates_for(tree, path, &makefile, makefile.goals_by_program())
}

/// Finds the program whose name the game has fixed, however the submission's own Makefile makes it. It may copy a
/// script, or run a compiler that is not known here.
pub fn program_named(tree: &Tree, pattern: &glob::Pattern) -> Option<Candidate> {
    let path = Path::new("Makefile");
    let makefile = Makefile::parse(&tree.text(path));
    let goal = makefile.rules.iter().find_map(|rule| makefile.first_target(rule))?;
    let lines = makefile.rules.iter().flat_map(|rule| rule.recipe.iter().chain([&rule.targets]));
    let text = joined(lines.map(|line| makefile.expand(line, 0)), " ");
    let mut words = text.split_whitespace().map(|word| word.trim_start_matches("./"));
    let program = words.find(|word| pattern.matches(word) && !word.contains(['/', '$', '*']))?;
    let found = candidates_for(tree, path, &makefile, [(program.to_owned(), goal)].into()).pop()?;
    Some(Candidate { language: "Make", tools: &["make"], ..found })
}

fn candidates_for(
    tree: &Tree,
    path: &Path,
    makefile: &Makefile,
    goals: BTreeMap<String, String>,
) -> Vec<Candidate> {
    let folder = path.parent().unwrap_or(path);
    let first_goal = makefile.rules.iter().filter_map(|rule| makefile.first_target(rule)).next();
    let mut candidates = Vec::new();
    for (program, goal) in goals {
        let mut found = Candidate::new(folder, Path::new(&program), Kind::Project);
        let program = shell_command([format!("./{program}")]);
        // Remove any binary that was handed in, because make would treat it as up to date.
        let mut steps = vec![format!("rm -f {program}")];
        steps.extend(library_folders(tree, folder).map(|library| format!("make -C {library}")));
        // The first goal may build libraries that the program needs, or a visualizer that fails here.
        let goals = first_goal.iter().filter(|first| **first != goal).chain([&goal]);
        // Make runs silently. Otherwise hundreds of echoed commands would push the errors out of the message.
        steps.push(format!("make -sk -- {}", shell_command(goals)));
        steps.push(format!("test -x {program}"));
        found.build = Some(steps.join("; "));
        found.command = program;
        found.evidence.is_main =
            makefile.expand("$(NAME)", 0).trim() == goal || first_goal.as_ref() == Some(&goal);
        candidates.push(found);
    }
    candidates
}

/// Returns the subfolders that have a Makefile and a library that was handed in already built. They are built
/// separately, because the main Makefile may never build them.
fn library_folders<'a>(tree: &'a Tree, project: &'a Path) -> impl Iterator<Item = String> {
    let folders =
        tree.with_extension(&["a"]).filter(|path| !is_foreign(path)).filter_map(|path| path.parent());
    let own = folders.filter(move |folder| *folder != project && tree.has(folder.join("Makefile")));
    own.filter_map(move |folder| {
        Some(shell_command([Path::new(".").join(folder.strip_prefix(project).ok()?)]))
    })
}

impl Makefile {
    fn parse(text: &str) -> Makefile {
        let mut makefile = Makefile::default();
        for line in text.replace('\r', "").replace("\\\n", " ").lines() {
            if let (Some(command), Some(rule)) = (line.strip_prefix('\t'), makefile.rules.last_mut()) {
                rule.recipe.push(command.to_owned());
                continue;
            }
            let line = line.split('#').next().unwrap_or_default();
            match (line.split_once('='), line.split_once(':')) {
                (Some((name, value)), _) if !name.trim_end_matches(':').contains(':') => {
                    let is_addition = name.ends_with('+');
                    let name =
                        name.trim_end_matches([':', '?', '+']).split_whitespace().last().unwrap_or_default();
                    let known = makefile.variables.entry(name.to_owned()).or_default();
                    *known = if is_addition {
                        format!("{known} {}", value.trim())
                    } else {
                        value.trim().to_owned()
                    };
                }
                (_, Some((targets, rest))) => {
                    let (prerequisites, command) = rest.split_once(';').unwrap_or((rest, ""));
                    let recipe = (!command.is_empty()).then(|| command.to_owned()).into_iter().collect();
                    makefile.rules.push(Rule {
                        targets: targets.to_owned(),
                        prerequisites: prerequisites.to_owned(),
                        recipe,
                    });
                }
                _ => {}
            }
        }
        makefile
    }

    /// Replaces plain variables with their values. Anything else, such as a function or `$@`, keeps its `$`.
    fn expand(&self, text: &str, depth: u32) -> String {
        let mut parts = text.split('$');
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = match part.strip_prefix(['(', '{']) {
                Some(inner) => inner.split_once([')', '}']).unwrap_or(("", part)),
                None => part.split_at_checked(1).unwrap_or(("", part)),
            };
            match self
                .variables
                .get(name)
                .filter(|_| depth < MAX_DEPTH && expanded.len() < MAX_LENGTH / (1 << depth))
            {
                Some(value) => expanded += &(self.expand(value, depth + 1) + rest),
                None => expanded += &format!("${part}"),
            }
        }
        expanded
    }

    fn first_target(&self, rule: &Rule) -> Option<String> {
        let targets = self.expand(&rule.targets, 0);
        let first = targets.split_whitespace().next()?;
        let is_special = first.starts_with('.') && !first.starts_with("./") || first.contains(['%', '$']);
        (!is_special).then(|| first.to_owned())
    }

    /// Each program, with the first goal that makes it.
    fn goals_by_program(&self) -> BTreeMap<String, String> {
        let mut goals = BTreeMap::new();
        for rule in &self.rules {
            let Some(target) = self.first_target(rule) else { continue };
            let mut outputs = Vec::new();
            for command in &rule.recipe {
                let command = self.expand(command, 0).replace("$@", &target);
                let words: Vec<&str> =
                    command.split([' ', '\t', ';']).filter(|word| !word.is_empty()).collect();
                if !words.contains(&"-c") && !command.contains("echo ") && !command.contains("find ") {
                    outputs.extend(
                        words.windows(2).filter(|pair| pair[0] == "-o").map(|pair| pair[1].to_owned()),
                    );
                }
            }
            // With no recipe, make links a program from its objects by itself.
            let prerequisites = self.expand(&rule.prerequisites, 0);
            let has_objects = prerequisites
                .split_whitespace()
                .any(|word| has_extension(Path::new(word), &["o", "c", "cpp"]));
            let is_implicit = rule.recipe.is_empty() && has_objects && target != "all";
            if is_implicit
                || Candidate::new(Path::new(""), Path::new(&target), Kind::Project)
                    .evidence
                    .has_game_extension
            {
                outputs.push(target.clone());
            }
            for output in outputs {
                let program = output.trim_matches(['"', '\'']).trim_start_matches("./");
                let stays_inside =
                    Path::new(program).components().all(|part| matches!(part, Component::Normal(_)));
                if stays_inside && !program.contains('$') && !has_extension(Path::new(program), &NOT_PROGRAMS)
                {
                    goals.entry(program.to_owned()).or_insert(target.clone());
                }
            }
        }
        goals
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn programs_are_found_however_they_are_named() {
        for (text, expected) in [
            (
                "NAME = a.filler\nall: $(NAME)\n$(NAME): $(OBJ)\n\t$(CC) $^ -o $@\n%.o: %.c\n\tcc -c $< -o $@\n",
                "a.filler",
            ),
            ("L:=b\r\nEXEC ?= \\\r\n ${L}.bot # ours\r\n$(EXEC):\r\n\t@gcc *.c -o $(EXEC)\r\n", "b.bot"),
            ("all: ; cc -o ./bin/c *.c\nclean:\n\tfind . -name a -o -name b\n", "bin/c"),
            ("d: d.o e.o\nd.o: d.c\n", "d"),
            ("B = x/e.filler\n$B:\n\tmake -C x\n", "x/e.filler"),
            ("A = $(A)$(A)$(A)\n$(A):\n\tcc -o $(A) -o ../out -o lib.so\nrun:\n\tpython3 bot.py\n", ""),
        ] {
            let programs: Vec<String> = Makefile::parse(text).goals_by_program().into_keys().collect();
            assert_eq!(programs.join(" "), expected, "{text}");
        }
    }
}

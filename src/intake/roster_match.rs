//! Matches each submission to a student on the roster. An uncertain match is reported, and never guessed.
//!
//! Course sites end an id with a number, as in `doejane_101`. In Canvas this is the student's user id, which the
//! gradebook shows as `ID`. In Moodle it identifies a participant or group in one assignment, and is not a user id.
//! Only Moodle's grading worksheet shows that number, as `Participant 7`. So a number is matched only to a column of
//! the same kind.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

use super::course_names::CourseSite;
use super::handed_in::Origin;
use super::roster::{Roster, Student};
use crate::text::{joined, quoted};

/// A cell with more words than this is not treated as a name.
const MOST_WORDS_IN_A_NAME: usize = 8;
const LOGIN_HEADINGS: [&str; 9] = [
    "email",
    "e-mail",
    "email address",
    "login",
    "username",
    "sid",
    "ID number",
    "SIS User ID",
    "SIS Login ID",
];

/// The result of matching one submission. Each `usize` is a student's index in the roster.
#[derive(Clone, Debug, PartialEq)]
pub enum RosterMatch {
    ById(usize),
    /// Only this student has the full name that is in the id.
    ByName(usize),
    /// The site lists these students as those who handed it in.
    Submitters(Vec<usize>),
    /// The submission is named for the team of these students.
    Team(Vec<usize>),
    /// The match is uncertain. The submission may belong to any of `students`.
    Doubt {
        reason: String,
        students: Vec<usize>,
    },
    Unknown,
}

impl RosterMatch {
    pub fn student(&self) -> Option<usize> {
        match self {
            RosterMatch::ById(place) | RosterMatch::ByName(place) => Some(*place),
            RosterMatch::Submitters(places) => places.first().copied(),
            RosterMatch::Team(_) | RosterMatch::Doubt { .. } | RosterMatch::Unknown => None,
        }
    }

    /// Every student whose submission this is known to be.
    pub fn students(&self) -> Vec<usize> {
        match self {
            RosterMatch::Submitters(places) | RosterMatch::Team(places) => places.clone(),
            _ => Vec::from_iter(self.student()),
        }
    }

    /// What the teacher should be told of this match for the submission `id`, if anything.
    pub fn note(&self, id: &str, roster: &Roster) -> Option<String> {
        match self {
            RosterMatch::ByName(place) => {
                Some(format!("{id} is matched by its name to the roster's {}.", roster.students[*place].id))
            }
            RosterMatch::Doubt { reason, .. } => Some(format!(
                "{id} is matched to nobody, since {reason}. Put `{id}` in the roster's id column."
            )),
            _ => None,
        }
    }
}

impl Roster {
    /// Finds the student for each of these ids, logins or addresses, if exactly one student has it.
    pub fn find_each<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Vec<Option<usize>> {
        let index = Index::of(self);
        let find = |id: &str| {
            let found = index.by_user_id.get(&plain_id(id)).or(index.by_login.get(&plain_id(id)))?;
            (found.len() == 1).then(|| found[0])
        };
        ids.map(find).collect()
    }

    /// Adds the columns of `other`, a second list of the same students. A column that both have is taken from `other`.
    pub fn add_columns_of(&mut self, other: &Roster) -> Result<()> {
        let ids = || other.students.iter().map(|student| &*student.id);
        let mut places = Vec::new();
        for (id, found) in ids().zip(self.find_each(ids())) {
            places.push(found.with_context(|| {
                format!(
                    "no single student of the gradebook has the id {}; use an id, a login or an address from there",
                    quoted(id)
                )
            })?);
        }
        for (column, heading) in other.columns.iter().enumerate() {
            let at =
                self.columns.iter().position(|own| own.eq_ignore_ascii_case(heading)).unwrap_or_else(|| {
                    self.columns.push(heading.clone());
                    self.students.iter_mut().for_each(|student| student.cells.push(String::new()));
                    self.columns.len() - 1
                });
            for (student, &place) in other.students.iter().zip(&places) {
                self.students[place].cells[at].clone_from(&student.cells[column]);
            }
        }
        Ok(())
    }

    /// Matches each submission, given as its id and what its course site said of it.
    pub fn match_up(&self, submissions: &[(String, Origin)]) -> Vec<RosterMatch> {
        let index = Index::of(self);
        let mut matches: Vec<RosterMatch> =
            submissions.iter().map(|(_, origin)| index.match_submitters(origin)).collect();
        self.match_ids(submissions, &mut matches, str::to_owned);
        self.match_ids(submissions, &mut matches, plain_id);
        let mut claims: HashMap<usize, usize> = HashMap::new();
        let mut by_parts = Vec::new();
        for (at, (id, origin)) in submissions.iter().enumerate() {
            if matches[at] == RosterMatch::Unknown {
                matches[at] = index.match_parts(id, origin.site);
                by_parts.push(at);
            }
            if let Some(place) = matches[at].student() {
                *claims.entry(place).or_default() += 1;
            }
        }
        for at in by_parts {
            if let Some(place) = matches[at].student().filter(|place| claims[place] > 1) {
                let reason = format!("another submission also fits the roster's {}", self.students[place].id);
                matches[at] = RosterMatch::Doubt { reason, students: vec![place] };
            }
        }
        matches
    }

    /// Matches the remaining submissions and students by the `key` of their ids. A pair is made only if exactly one
    /// submission and one student have that key.
    fn match_ids(
        &self,
        submissions: &[(String, Origin)],
        matches: &mut [RosterMatch],
        key: fn(&str) -> String,
    ) {
        let taken: HashSet<usize> = matches.iter().filter_map(RosterMatch::student).collect();
        let mut by_key: HashMap<String, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for (at, (id, origin)) in submissions.iter().enumerate() {
            // Gradescope's student number is not the user id that Canvas has in that column.
            let is_other_kind = origin.site == Some(CourseSite::Gradescope) && self.is_from_canvas();
            if matches[at].student().is_none() && !is_other_kind {
                by_key.entry(key(id)).or_default().0.push(at);
            }
        }
        for (place, student) in self.students.iter().enumerate().filter(|(place, _)| !taken.contains(place)) {
            by_key.entry(key(&student.id)).or_default().1.push(place);
        }
        for (ats, students) in by_key.values() {
            if let ([at], [place]) = (&ats[..], &students[..]) {
                matches[*at] = RosterMatch::ById(*place);
            }
        }
    }
}

/// Removes leading zeros and converts to lower case, because spreadsheets drop zeros and people change case.
fn plain_id(id: &str) -> String {
    id.trim_start_matches('0').to_lowercase()
}

/// The roster's students, indexed by the number or the name that a submission's id may contain.
struct Index<'a> {
    roster: &'a Roster,
    by_user_id: HashMap<String, Vec<usize>>,
    by_participant: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
    /// The students by their address, login or the school's own number for them.
    by_login: HashMap<String, Vec<usize>>,
    by_team: HashMap<String, Vec<usize>>,
}

impl Index<'_> {
    fn of(roster: &Roster) -> Index<'_> {
        let mut index = Index {
            roster,
            by_user_id: HashMap::new(),
            by_participant: HashMap::new(),
            by_name: HashMap::new(),
            by_login: HashMap::new(),
            by_team: HashMap::new(),
        };
        for (place, student) in roster.students.iter().enumerate() {
            index.by_user_id.entry(plain_id(&student.id)).or_default().push(place);
            for number in [&student.id]
                .into_iter()
                .chain(&student.cells)
                .filter_map(|it| it.strip_prefix("Participant "))
            {
                index.by_participant.entry(plain_id(number)).or_default().push(place);
            }
            let logins = LOGIN_HEADINGS.iter().filter_map(|heading| roster.cell(place, heading));
            for login in logins.map(plain_id).collect::<HashSet<_>>() {
                index.by_login.entry(login).or_default().push(place);
            }
            if let Some(team) = roster.team(place) {
                index.by_team.entry(team_key(team)).or_default().push(place);
            }
            for name in spellings_of_name(student, &roster.columns) {
                index.by_name.entry(name).or_default().push(place);
            }
        }
        index
    }

    fn match_submitters(&self, origin: &Origin) -> RosterMatch {
        let indexes = [Some(&self.by_login), (!self.roster.is_from_canvas()).then_some(&self.by_user_id)];
        let find = |name: &String| {
            indexes
                .iter()
                .flatten()
                .find_map(|index| index.get(&plain_id(name)).filter(|places| places.len() == 1))
        };
        let places: Vec<usize> =
            origin.submitters.iter().filter_map(|names| Some(names.iter().find_map(find)?[0])).collect();
        if places.is_empty() { RosterMatch::Unknown } else { RosterMatch::Submitters(places) }
    }

    /// Matches an id that is not on the roster as it stands: as a login, as a name and a number, or as a team.
    fn match_parts(&self, id: &str, site: Option<CourseSite>) -> RosterMatch {
        if let Some([place]) = self.by_login.get(&plain_id(id)).map(|places| &places[..]) {
            return RosterMatch::ById(*place);
        }
        let team = |name: &str| self.by_team.get(&team_key(name)).cloned().map(RosterMatch::Team);
        let without_number = id.rsplit_once('_').filter(|_| site.is_some()).map(|(name, _)| name);
        // In a download of a group's work, Moodle's number is the group's, and could be taken for a participant's.
        let moodles_group = without_number.filter(|_| site == Some(CourseSite::Moodle)).and_then(team);
        match team(id).or(moodles_group).unwrap_or_else(|| self.match_name_and_number(id, site)) {
            RosterMatch::Unknown => without_number.and_then(team).unwrap_or(RosterMatch::Unknown),
            found => found,
        }
    }

    fn match_name_and_number(&self, id: &str, site: Option<CourseSite>) -> RosterMatch {
        let Some((name, number)) = id.rsplit_once('_').filter(|(_, number)| number.parse::<u64>().is_ok())
        else {
            return RosterMatch::Unknown;
        };
        // Canvas writes a name as one word in lower case, and Moodle writes it as it is.
        let looks_like_moodle = name.contains(|c: char| c == ' ' || c.is_uppercase());
        let is_from_moodle = site.map_or(looks_like_moodle, |site| site == CourseSite::Moodle);
        let find =
            |index: &HashMap<String, Vec<usize>>, key: String| index.get(&key).cloned().unwrap_or_default();
        let named = find(&self.by_name, words_of(name).concat());
        let numbered = find(&self.by_user_id, plain_id(number));
        let of_same_kind =
            if is_from_moodle { find(&self.by_participant, plain_id(number)) } else { numbered.clone() };
        let ids =
            |places: &[usize]| joined(places.iter().map(|&place| &self.roster.students[place].id), " and ");
        match (&of_same_kind[..], &numbered[..], &named[..]) {
            ([place], _, []) => RosterMatch::ById(*place),
            ([place], _, _) if self.roster.is_from_canvas() || named.contains(place) => {
                RosterMatch::ById(*place)
            }
            (_, [place], _) if named.contains(place) => RosterMatch::ById(*place),
            ([], _, [place]) => RosterMatch::ByName(*place),
            ([], [], []) => RosterMatch::Unknown,
            ([], _, []) => RosterMatch::Doubt {
                reason: format!(
                    "Moodle's {number} is a participant's number, which is not the roster's id {number}"
                ),
                students: Vec::new(),
            },
            _ => {
                let students = [of_same_kind, named].concat();
                RosterMatch::Doubt { reason: format!("it fits the roster's {}", ids(&students)), students }
            }
        }
    }
}

/// Returns the form in which names of teams are compared, so that `Team 7`, `team-07` and `7` are one team.
pub fn team_key(name: &str) -> String {
    let whole = words_of(name).concat();
    let rest =
        ["team", "group"].iter().find_map(|word| whole.strip_prefix(word)).filter(|rest| !rest.is_empty());
    match plain_id(rest.unwrap_or(&whole)) {
        key if key.is_empty() => name.to_lowercase(),
        key => key,
    }
}

fn words_of(name: &str) -> Vec<String> {
    name.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Returns each rotation of a student's full name as one word in lower case, such as `janedoe` and `doejane`.
fn spellings_of_name(student: &Student, columns: &[String]) -> HashSet<String> {
    let holds_name = |heading: &str| {
        let heading = heading.to_lowercase();
        heading == "student"
            || heading.contains("name") && !heading.contains("user") && !heading.contains("group")
    };
    let cells: Vec<&str> = columns
        .iter()
        .zip(&student.cells)
        .filter(|(it, _)| holds_name(it))
        .map(|(_, cell)| &**cell)
        .collect();
    // Where first and last names have a column each, one of them alone is not a full name.
    let whole_cells = cells.iter().map(|cell| words_of(cell)).filter(|words| words.len() > 1);
    let mut spellings = HashSet::new();
    for mut words in
        whole_cells.chain([words_of(&cells.join(" "))]).filter(|words| words.len() <= MOST_WORDS_IN_A_NAME)
    {
        for _ in 0..words.len() {
            spellings.insert(words.concat());
            words.rotate_left(1);
        }
    }
    spellings
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The roster's id for each submission, `?` for a doubt, and `-` for one that is unknown.
    fn matched(csv: &str, ids: &[&str], site: Option<CourseSite>) -> Vec<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, csv).unwrap();
        let roster = Roster::read(file.path()).unwrap();
        let submissions: Vec<_> =
            ids.iter().map(|id| (id.to_string(), Origin { site, ..Origin::default() })).collect();
        let shown = |found: RosterMatch| match found {
            RosterMatch::ById(place) | RosterMatch::ByName(place) => roster.students[place].id.clone(),
            RosterMatch::Doubt { .. } => "?".to_owned(),
            RosterMatch::Submitters(places) | RosterMatch::Team(places) => format!("{places:?}"),
            RosterMatch::Unknown => "-".to_owned(),
        };
        roster.match_up(&submissions).into_iter().map(shown).collect()
    }

    #[test]
    fn case_and_leading_zeros_are_overlooked_only_where_there_is_no_doubt() {
        let found =
            matched("id\n42\nAB\ncd\nCD\nef\n101", &["0042", "ab", "Cd", "ef", "EF", "name_101"], None);
        assert_eq!(found, ["42", "AB", "-", "ef", "-", "101"]);
    }

    #[test]
    fn moodles_number_is_never_taken_for_a_user_id() {
        for site in [None, Some(CourseSite::Moodle)] {
            assert_eq!(matched("id,name\n7,Student B\n12,Student A", &["Student A_7"], site), ["12"]);
            assert_eq!(
                matched("id,Last name,First name\n7,B,Student\n12,A,Student", &["Student A_7"], site),
                ["12"]
            );
            assert_eq!(matched("id\n7\n12", &["Student A_7"], site), ["?"]);
            assert_eq!(matched("id,name\n1,Student A\n2,Student A", &["Student A_7"], site), ["?"]);
            let worksheet = "Identifier,Full name\nParticipant 7,Student A\nParticipant 8,Student A";
            assert_eq!(matched(worksheet, &["Student A_8"], site), ["Participant 8"]);
        }
        assert_eq!(matched("id\n7", &["lowercase_7"], Some(CourseSite::Moodle)), ["?"]);
    }

    #[test]
    fn a_team_or_an_address_is_matched_and_a_groups_number_is_no_participants() {
        let csv = "id,team,email,group\na,Team 7,a@example.edu,lab\nb,team-07,,lab\nc,,,lab";
        assert_eq!(matched(csv, &["team7", "A@example.edu", "lab"], None), ["[0, 1]", "a", "-"]);
        let worksheet = "Identifier,Group\nParticipant 7,Default group\nParticipant 8,Red\nParticipant 9,Red";
        assert_eq!(matched(worksheet, &["Red_7"], Some(CourseSite::Moodle)), ["[1, 2]"]);
    }

    #[test]
    fn canvass_number_is_in_doubt_only_where_the_name_is_another_students() {
        let site = Some(CourseSite::Canvas);
        assert_eq!(matched("id,name\n101,Nickname\n102,Other", &["onestudent_101"], site), ["101"]);
        assert_eq!(matched("id,name\n101,Student Two\n102,Student One", &["onestudent_101"], site), ["?"]);
        assert_eq!(
            matched("id,name\n101,Student One", &["onestudent_101", "onestudent_555"], site),
            ["?", "?"]
        );
    }
}

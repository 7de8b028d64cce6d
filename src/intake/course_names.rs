//! How course sites name the files in a download of all submissions.
//!
//! The formats come from the sites' own source code: `lib/content_zipper.rb` in Canvas,
//! `mod/assign/classes/downloader.php` in Moodle, and `instructorAssessmentDownloads` in PrairieLearn.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CourseSite {
    Canvas,
    Moodle,
    Gradescope,
    PrairieLearn,
}

#[derive(Debug, PartialEq)]
pub struct CourseName {
    pub site: CourseSite,
    /// The student's name and number, which stay the same when they hand in again.
    pub id: String,
    /// The file's name, without what the download put before it. `None` for a folder that holds their files.
    pub own_name: Option<String>,
}

pub fn parse(name: &str) -> Option<CourseName> {
    moodle(name).or_else(|| prairielearn(name)).or_else(|| canvas(name))
}

/// Whether `id` has the form that `import` gives a student: a name and a number, or an address.
pub fn looks_imported(id: &str) -> bool {
    id.contains('@') || id.rsplit_once('_').is_some_and(|(_, number)| is_number(number) && number.len() > 1)
}

/// Whether the file name marks the submission as late. Only Canvas adds this mark.
pub fn is_late(name: &str) -> bool {
    parse(name).is_some_and(|name| name.site == CourseSite::Canvas)
        && name.split('_').take_while(|part| part.parse::<u64>().is_err()).any(|part| part == "LATE")
}

/// Parses a Moodle name: `Full Name_NUMBER_assignsubmission_KIND`, followed by `_FILE` unless it is a folder.
fn moodle(name: &str) -> Option<CourseName> {
    let (id, rest) = name.split_once("_assignsubmission_")?;
    let own_name = rest.split_once('_').map(|(_, own)| own.to_owned()).filter(|own| !own.is_empty());
    Some(CourseName { site: CourseSite::Moodle, id: id.to_owned(), own_name })
}

/// Parses a PrairieLearn name: `ADDRESS_NUMBER_QUESTION_NUMBERS_FILE`. The downloads differ in how many numbers they have.
fn prairielearn(name: &str) -> Option<CourseName> {
    let (user, rest) = name.split_once('@')?;
    let [host, number, rest @ ..] = &rest.split('_').collect::<Vec<_>>()[..] else { return None };
    let after_question = rest.iter().skip(1).skip_while(|part| !is_number(part));
    let own: Vec<&str> = after_question.skip_while(|part| is_number(part)).copied().collect();
    (host.contains('.') && is_number(number) && !own.is_empty()).then(|| CourseName {
        site: CourseSite::PrairieLearn,
        id: format!("{user}@{host}"),
        own_name: Some(own.join("_")),
    })
}

fn is_number(part: &str) -> bool {
    !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit())
}

/// Parses a Canvas name: `name_[LATE_]USER_FILEID_FILE`, or `[LATE_]anon_ID_FILEID_FILE`. An answer that was typed into
/// the site has `text.html` or `link.html` in place of the last two parts.
fn canvas(name: &str) -> Option<CourseName> {
    let parts: Vec<&str> = name.split('_').collect();
    let is_user = |at: usize| is_number(parts[at]) || parts[at - 1] == "anon";
    let (user, own_name) =
        (1..parts.len()).filter(|&at| is_user(at)).find_map(|at| match &parts[at + 1..] {
            [typed @ ("text.html" | "link.html")] => Some((at, (*typed).to_owned())),
            // A file id has more than two digits, so the month or the day of a date is not mistaken for one.
            [file, own @ ..] if is_number(file) && file.len() > 2 && !own.is_empty() => {
                Some((at, own.join("_")))
            }
            _ => None,
        })?;
    let id: Vec<&str> = parts[..=user].iter().copied().filter(|part| *part != "LATE").collect();
    Some(CourseName { site: CourseSite::Canvas, id: id.join("_"), own_name: Some(own_name) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_is_the_same_for_every_file_of_a_student() {
        for (name, id, own_name) in [
            ("studenta_123_4567_bot.zip", "studenta_123", Some("bot.zip")),
            ("studenta_LATE_123_4599_my_Bot-2.java", "studenta_123", Some("my_Bot-2.java")),
            ("studenta_123_text.html", "studenta_123", Some("text.html")),
            ("LATE_anon_aB3xZ_4567_bot.c", "anon_aB3xZ", Some("bot.c")),
            ("s_1@example.edu_1_hw_2_1_1_90210_my_bot.py", "s_1@example.edu", Some("my_bot.py")),
            ("Student B_88_assignsubmission_file", "Student B_88", None),
            ("Student B_88_assignsubmission_file_", "Student B_88", None),
            ("Student B_88_assignsubmission_file_my_bot.py", "Student B_88", Some("my_bot.py")),
        ] {
            let parsed = parse(name).unwrap();
            assert_eq!((&*parsed.id, parsed.own_name.as_deref()), (id, own_name));
        }
        for name in ["bot_2.py", "team_7_final.zip", "bot_2024_05_01.py"] {
            assert_eq!(parse(name), None, "{name}");
        }
    }
}

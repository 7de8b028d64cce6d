//! An entry's rating over its games and versions.

use std::fmt::Write;

use maud::{Markup, html};

use super::RatingPoint;
use crate::pages::Measure;
use crate::pages::interval::IntervalScale;

/// The least space above and below the ratings, in steps of the scale. The first intervals are very wide, and may
/// extend beyond the chart.
const MARGIN: f64 = 0.3;

/// The least distance between two labels, in percent of the chart's width.
const LABEL_WIDTH: f64 = 14.0;

/// Draws the chart of an entry's rating. Points are evenly spaced, because a rating moves most in its first games. The
/// labels are HTML, so that they do not stretch with the drawing.
pub fn rating_chart(points: &[RatingPoint]) -> Markup {
    let latest = points.last().into_iter().flat_map(|point| [point.rating.low, point.rating.high]);
    let values = || points.iter().map(|point| point.rating.value).chain(latest.clone());
    let (least, most) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
    let measure = points.first().map_or(Measure::Elo, |point| point.rating.measure);
    let step = match measure {
        Measure::Elo => 100.0,
        Measure::MeanScore => 10_f64.powf((most - least).max(0.01).log10().floor()),
    };
    let (lowest, highest) = ((least / step - MARGIN).floor() * step, (most / step + MARGIN).ceil() * step);
    let scale = IntervalScale::spanning([(lowest, highest)].into_iter());
    let x = |place: usize| 100.0 * place as f64 / (points.len() - 1).max(1) as f64;
    let line = |places: &mut dyn Iterator<Item = usize>, height: fn(&RatingPoint) -> f64| {
        places.fold(String::new(), |mut text, place| {
            // Coordinates are thousandths of the chart's size, because whole numbers are much quicker to write.
            let y = 100.0 - scale.percent(height(&points[place]));
            write!(text, "{},{} ", (10.0 * x(place)) as i32, (10.0 * y) as i32).ok();
            text
        })
    };
    let places = || 0..points.len();
    let band =
        line(&mut places(), |point| point.rating.high) + &line(&mut places().rev(), |point| point.rating.low);
    // Labels are chosen from the right, so that the latest point and the latest version always have theirs.
    let spaced = |mut places: Vec<usize>| {
        places.reverse();
        places.dedup_by(|earlier, later| x(*later) - x(*earlier) < LABEL_WIDTH);
        places
    };
    let starts = spaced(
        places().filter(|&place| place == 0 || points[place].version != points[place - 1].version).collect(),
    );
    let left = |place: usize| format!("left:{}%", x(place).round());
    html! { div.card.rating {
        div.heights { @for height in [highest, f64::midpoint(highest, lowest), lowest] { span { (measure.text(height)) } } }
        div.plot {
            svg viewBox="0 0 1000 1000" preserveAspectRatio="none" role="img" aria-label="The rating as its games went on, with its 95% interval" {
                polygon points=(band) {}
                path d="M0 0H1000M0 500H1000M0 1000H1000" {}
                polyline points=(line(&mut places(), |point| point.rating.value)) {}
            }
            @for place in starts { span style=(left(place)) { "v" (points[place].version) } }
        }
        div.axis { @for place in spaced(places().collect()) { span style=(left(place)) { (points[place].games) } } }
        p.axis-title { (measure.heading()) ", by the number of games that each version has played" }
    } }
}

//! Ratings' intervals as bars on one scale.

use maud::{Markup, html};

pub struct IntervalScale {
    lowest: f64,
    highest: f64,
}

impl IntervalScale {
    pub fn spanning(intervals: impl Iterator<Item = (f64, f64)> + Clone) -> IntervalScale {
        let lowest = intervals.clone().map(|(low, _)| low).fold(f64::MAX, f64::min);
        let highest = intervals.map(|(_, high)| high).fold(lowest, f64::max);
        IntervalScale { lowest, highest: if highest > lowest { highest } else { lowest + 1.0 } }
    }

    pub fn percent(&self, value: f64) -> f64 {
        100.0 * (value - self.lowest) / (self.highest - self.lowest)
    }

    pub fn bar(&self, low: f64, value: f64, high: f64) -> Markup {
        html! { span.interval {
            i style=(format!("left:{:.1}%;right:{:.1}%", self.percent(low), 100.0 - self.percent(high))) {}
            b style=(format!("left:{:.1}%", self.percent(value))) {}
        } }
    }
}

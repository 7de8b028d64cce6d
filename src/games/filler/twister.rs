//! The Mersenne Twister MT19937, by Matsumoto and Nishimura.
//!
//! A piece on a large board takes over a hundred outputs, so they are made a block at a time and read as a slice.

const WORDS: usize = 624;
/// How far ahead the word lies that each is mixed with.
const AHEAD: usize = 397;

#[derive(Clone)]
pub struct Twister {
    state: [u32; WORDS],
    outputs: [u32; WORDS],
    used: usize,
}

impl Twister {
    pub fn new(seed: u32) -> Twister {
        let mut state = [seed; WORDS];
        for at in 1..WORDS {
            state[at] = scrambled(state[at - 1], 1_812_433_253).wrapping_add(at as u32);
        }
        Twister { state, outputs: [0; WORDS], used: WORDS }
    }

    pub fn with_key(key: [u32; 2]) -> Twister {
        let mut twister = Twister::new(19_650_218);
        let state = &mut twister.state;
        for step in 0..2 * WORDS - 1 {
            let at = 1 + step % (WORDS - 1);
            let (factor, added) = match step < WORDS {
                true => (1_664_525, key[step % 2].wrapping_add(step as u32 % 2)),
                false => (1_566_083_941, (at as u32).wrapping_neg()),
            };
            state[at] = (state[at] ^ scrambled(state[at - 1], factor)).wrapping_add(added);
            if at == WORDS - 1 {
                state[0] = state[at];
            }
        }
        state[0] = 1 << 31;
        twister
    }

    /// Some of the next outputs, and at least one. They stay the next until they are skipped.
    pub fn coming(&mut self) -> &[u32] {
        if self.used == WORDS {
            self.twist();
        }
        &self.outputs[self.used..]
    }

    /// `count` is at most the number that are coming.
    pub fn skip(&mut self, count: usize) {
        self.used += count;
    }

    pub fn draw(&mut self) -> u32 {
        let output = self.coming()[0];
        self.skip(1);
        output
    }

    /// Its loops have no index that wraps around, so each is compiled to make several words at once.
    #[inline(never)]
    fn twist(&mut self) {
        let twisted = |word: u32, next: u32, ahead: u32| {
            let joined = word & 1 << 31 | next & !(1 << 31);
            ahead ^ joined >> 1 ^ (next & 1).wrapping_neg() & 0x9908_b0df
        };
        let state = &mut self.state;
        for at in 0..WORDS - AHEAD {
            state[at] = twisted(state[at], state[at + 1], state[at + AHEAD]);
        }
        for at in WORDS - AHEAD..WORDS - 1 {
            state[at] = twisted(state[at], state[at + 1], state[at + AHEAD - WORDS]);
        }
        state[WORDS - 1] = twisted(state[WORDS - 1], state[0], state[AHEAD - 1]);
        for (output, &word) in self.outputs.iter_mut().zip(&self.state) {
            let word = word ^ word >> 11;
            let word = word ^ word << 7 & 0x9d2c_5680;
            let word = word ^ word << 15 & 0xefc6_0000;
            *output = word ^ word >> 18;
        }
        self.used = 0;
    }
}

fn scrambled(word: u32, factor: u32) -> u32 {
    (word ^ word >> 30).wrapping_mul(factor)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn output(mut twister: Twister, number: usize) -> Option<u32> {
        std::iter::repeat_with(|| twister.draw()).nth(number - 1)
    }

    /// The first is the value that the C++ standard requires. The second is Python's, for a seed of 2**53 - 1.
    #[test]
    fn the_ten_thousandth_output_is_that_of_other_implementations() {
        assert_eq!(output(Twister::new(5489), 10_000), Some(4_123_659_995));
        assert_eq!(output(Twister::with_key([u32::MAX, (1 << 21) - 1]), 10_000), Some(3_832_369_660));
    }
}

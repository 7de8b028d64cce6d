//! Turns lists of system calls into one seccomp program. See seccomp(2).
//!
//! When a player starts, the kernel compiles the program, and then runs it once for every call that exists, to learn
//! which are always allowed. So the program finds a call by binary search. With a plain list of the calls, that work
//! takes a fifth of the time of a small game.

use std::collections::BTreeMap;

use libc::{
    BPF_ABS, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, ENOSYS, EPERM,
    SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO, c_int, c_long,
};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, SeccompRule, sock_filter};

/// The x32 interface offers every call under a second number, which has this bit.
const X32_BIT: u32 = 0x4000_0000;
/// The search compares a call with each of this many numbers in turn, and splits a longer list.
const SHORT_LIST: usize = 4;

/// For each call, the arguments with which it is refused.
type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// Builds a program that answers each list in `by_number` with its error number, and refuses the calls that match
/// `by_arguments`. Returns `None` on a processor for which no program can be built.
pub fn assemble(by_number: &[(&[c_long], c_int)], by_arguments: Rules) -> Option<BpfProgram> {
    let go_to_rules = step(BPF_JMP | BPF_JA, 0);
    let mut actions: BTreeMap<u32, sock_filter> =
        by_arguments.keys().map(|&call| (call as u32, go_to_rules.clone())).collect();
    for &(calls, errno) in by_number {
        actions.extend(calls.iter().map(|&call| (call as u32, fail_with(errno))));
    }
    // A program with no rules only checks the processor. Its last step would allow the call.
    let mut program = compile(Rules::new())?;
    program.pop();
    let load_number = step(BPF_LD | BPF_W | BPF_ABS, 0);
    program.extend([
        load_number,
        sock_filter { jf: 1, ..step(BPF_JMP | BPF_JGE | BPF_K, X32_BIT) },
        fail_with(ENOSYS),
    ]);
    let mut search = search(&Vec::from_iter(actions))?;
    for (steps_to_end, step) in (0..).zip(search.iter_mut().rev()).filter(|(_, step)| **step == go_to_rules) {
        step.k = steps_to_end;
    }
    Some([program, search, compile(by_arguments)?].concat())
}

/// Returns steps that take the action for the call whose number is loaded, or allow a call that has none. `actions` is
/// sorted by number.
fn search(actions: &[(u32, sock_filter)]) -> Option<BpfProgram> {
    if actions.len() <= SHORT_LIST {
        let if_equal = |(number, action): &(u32, sock_filter)| {
            [sock_filter { jf: 1, ..step(BPF_JMP | BPF_JEQ | BPF_K, *number) }, action.clone()]
        };
        return Some(
            actions.iter().flat_map(if_equal).chain([step(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)]).collect(),
        );
    }
    let (low, high) = actions.split_at(actions.len() / 2);
    let low = search(low)?;
    let skip_low =
        sock_filter { jt: low.len().try_into().ok()?, ..step(BPF_JMP | BPF_JGE | BPF_K, high[0].0) };
    Some([vec![skip_low], low, search(high)?].concat())
}

fn step(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn fail_with(errno: c_int) -> sock_filter {
    step(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | errno as u32)
}

#[allow(clippy::useless_conversion, reason = "c_long is narrower on 32-bit systems")]
fn compile(rules: Rules) -> Option<BpfProgram> {
    let rules = rules.into_iter().map(|(call, rules)| (call.into(), rules)).collect();
    let processor = std::env::consts::ARCH.try_into().ok()?;
    SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Errno(EPERM as u32), processor)
        .ok()?
        .try_into()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a search for one call, and returns the step that it ends on.
    fn outcome(program: &[sock_filter], number: u32) -> sock_filter {
        let first = &program[0];
        let holds = match u32::from(first.code) & !BPF_JMP {
            BPF_JEQ => number == first.k,
            BPF_JGE => number >= first.k,
            _ => return first.clone(),
        };
        outcome(&program[1 + usize::from(if holds { first.jt } else { first.jf })..], number)
    }

    #[test]
    fn the_search_finds_each_listed_call_and_allows_the_others() {
        for count in 0..120 {
            let actions: Vec<_> = (0..count).map(|place| (3 * place, fail_with(place as c_int))).collect();
            let program = search(&actions).unwrap();
            for number in 0..400 {
                let listed =
                    actions.iter().find(|(call, _)| *call == number).map(|(_, action)| action.clone());
                assert_eq!(
                    outcome(&program, number),
                    listed.unwrap_or(step(BPF_RET | BPF_K, SECCOMP_RET_ALLOW))
                );
            }
        }
    }
}

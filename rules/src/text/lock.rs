//! Locking state that threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex. No lock in gridref guards an invariant that a panic could break, so poisoning is ignored.
pub fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Large allocations that fail politely, and lie in huge pages where the system offers them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use super::crew::Crew;

const HUGE_PAGE: usize = 2 << 20;

/// The machine would not grant something. The setting from before stays.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ResourceError {
    /// This many megabytes could not be had.
    #[error("cannot allocate {0} MB")]
    Memory(usize),
    /// This many threads could not be started.
    #[error("cannot start {0} threads")]
    Threads(usize),
}

/// `count` default values. Touching new memory is slow, so the crew shares that.
#[allow(unsafe_code)]
pub(crate) fn allocate<T: Default + Send>(
    count: usize,
    crew: &Crew,
) -> Result<Vec<T>, ResourceError> {
    let bytes = count.saturating_mul(size_of::<T>());
    let mut values = Vec::new();
    ensure_available(bytes)?;
    values.try_reserve_exact(count).map_err(|_| ResourceError::Memory(bytes >> 20))?;
    prefer_huge_pages(values.spare_capacity_mut());
    crew.for_each(&mut values.spare_capacity_mut()[..count], |place| _ = place.write(T::default()));
    // SAFETY: there is room for `count` values, and `for_each` returns only once it has written each.
    unsafe { values.set_len(count) };
    Ok(values)
}

/// `count` copies of a value, where a limit keeps that small.
pub(crate) fn filled<T: Clone>(count: usize, value: T) -> Vec<T> {
    let mut values = Vec::with_capacity(count);
    prefer_huge_pages(values.spare_capacity_mut());
    values.resize(count, value);
    values
}

/// A value that starts on a huge page. The bytes before it are never touched, so they cost nothing.
pub(crate) struct HugeBox<T> {
    bytes: Vec<u8>,
    start: usize,
    value: PhantomData<T>,
}

impl<T: Pod> HugeBox<T> {
    /// The memory that one takes.
    pub const BYTES: usize = size_of::<T>().next_multiple_of(HUGE_PAGE);

    pub fn zeroed() -> Option<Self> {
        let mut bytes = bytemuck::try_zeroed_vec::<u8>(HUGE_PAGE + Self::BYTES).ok()?;
        prefer_huge_pages(&mut bytes);
        Some(Self {
            start: bytes.as_ptr().addr().wrapping_neg() % HUGE_PAGE,
            bytes,
            value: PhantomData,
        })
    }
}

impl<T: Pod> Deref for HugeBox<T> {
    type Target = T;

    fn deref(&self) -> &T {
        bytemuck::from_bytes(&self.bytes[self.start..][..size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for HugeBox<T> {
    fn deref_mut(&mut self) -> &mut T {
        bytemuck::from_bytes_mut(&mut self.bytes[self.start..][..size_of::<T>()])
    }
}

/// A system grants more memory than it has, and then swaps, or kills the process that uses it.
pub(crate) fn ensure_available(bytes: usize) -> Result<(), ResourceError> {
    const ALWAYS_TRIED: usize = 64 << 20;
    if bytes > ALWAYS_TRIED && available_bytes().is_some_and(|available| bytes > available) {
        return Err(ResourceError::Memory(bytes >> 20));
    }
    Ok(())
}

#[cfg(any(windows, target_os = "macos"))]
fn available_bytes() -> Option<usize> {
    let mut system = sysinfo::System::new().ok()?;
    system.refresh_memory();
    usize::try_from(system.total_memory()).ok().filter(|&bytes| bytes > 0)
}

/// In a container, sysinfo would count the page cache as used.
#[cfg(not(any(windows, target_os = "macos")))]
fn available_bytes() -> Option<usize> {
    let number_in = |path: &str, label: &str| {
        let text = std::fs::read_to_string(path).ok()?;
        text.split_once(label)?.1.split_whitespace().next()?.parse::<usize>().ok()
    };
    let machine = number_in("/proc/meminfo", "MemAvailable:")?.saturating_mul(1024);
    let container = number_in("/sys/fs/cgroup/memory.max", "").unwrap_or(usize::MAX);
    let used = number_in("/sys/fs/cgroup/memory.stat", "anon ").unwrap_or(0);
    Some(machine.min(container.saturating_sub(used)))
}

/// These tables are read at random, so with small pages nearly every read also misses the TLB.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn prefer_huge_pages<T>(memory: &mut [T]) {
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies inside `memory`, and this advice changes neither its contents nor
        // its mapping. If it is refused, the pages simply stay small.
        unsafe { libc::madvise(start.wrapping_add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut [T]) {}

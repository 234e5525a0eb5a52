//! Keeping threads, and the processes that they start, on chosen cores.

use std::io;

/// Some of the cores that this process may use.
#[derive(Clone, Debug)]
pub(crate) struct Cores(#[cfg_attr(not(target_os = "linux"), expect(dead_code))] Vec<usize>);

#[cfg(target_os = "linux")]
impl Cores {
    /// Deals this thread's cores into equal shares.
    pub fn share_out(shares: usize) -> io::Result<Vec<Self>> {
        let allowed = rustix::thread::sched_getaffinity(None)?;
        let cores = (0..rustix::thread::CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core));
        let cores: Vec<_> = cores.collect();
        match cores.len() / shares {
            0 => Err(io::Error::other(format!("{shares} games share {} cores", cores.len()))),
            each => Ok(cores.chunks(each).take(shares).map(|it| Self(it.to_vec())).collect()),
        }
    }

    /// Binds this thread, and whatever it starts from now on.
    pub fn pin(&self) -> io::Result<()> {
        let mut set = rustix::thread::CpuSet::new();
        self.0.iter().for_each(|&core| set.set(core));
        Ok(rustix::thread::sched_setaffinity(None, &set)?)
    }
}

#[cfg(not(target_os = "linux"))]
impl Cores {
    pub fn share_out(_: usize) -> io::Result<Vec<Self>> {
        Err(io::Error::other("it works on Linux only"))
    }

    pub fn pin(&self) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

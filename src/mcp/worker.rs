//! The one thread that touches the repository, so that the protocol's never waits for it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use tokio::sync::oneshot;

use crate::error::{Error, Kind, Result};
use crate::ops::Workspace;
use crate::resolve::STACK_BYTES;

type Job = Box<dyn FnOnce(&mut Workspace) -> Result<String> + Send>;

pub struct Worker {
    jobs: mpsc::Sender<(Job, oneshot::Sender<Result<String>>)>,
    is_starting: Arc<AtomicBool>,
}

fn failed() -> Error {
    Error::new(Kind::Io, "loom failed inside; its standard error says where")
        .with_hint("other calls still work; please report this one")
}

impl Worker {
    pub fn start(folder: PathBuf) -> Result<Self> {
        let ((jobs, queue), is_starting) =
            (mpsc::channel::<(Job, oneshot::Sender<_>)>(), Arc::new(AtomicBool::new(true)));
        let starting = Arc::clone(&is_starting);
        let work = move || {
            let mut kept = None;
            // After a panic the workspace is dropped, and with it any transaction.
            let mut run = |job: Job| {
                let mut workspace = kept.take().map_or_else(|| Workspace::open(&folder, false), Ok)?;
                let result = catch_unwind(AssertUnwindSafe(|| job(&mut workspace))).map_err(|_| failed())?;
                kept = Some(workspace);
                result
            };
            // If this fails, so will the first call, which can say why.
            let _ = run(Box::new(|workspace| {
                workspace.repo().is_project().then(|| workspace.freshen()).transpose().map(|_| String::new())
            }));
            starting.store(false, Ordering::Relaxed);
            for (job, reply) in queue.iter().filter(|(_, reply)| !reply.is_closed()) {
                let _ = reply.send(run(job));
            }
        };
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(work)
            .map_err(|cause| Error::io("start a thread", cause))?;
        Ok(Self { jobs, is_starting })
    }

    pub async fn run(
        &self,
        job: impl FnOnce(&mut Workspace) -> Result<String> + Send + 'static,
    ) -> Result<String> {
        let (reply, mut answer) = oneshot::channel();
        self.jobs.send((Box::new(job), reply)).map_err(|_| failed())?;
        match tokio::time::timeout(super::LONGEST_WAIT, &mut answer).await {
            Ok(answered) => answered.map_err(|_| failed())?,
            Err(_) if self.is_starting.load(Ordering::Relaxed) => {
                Err(Error::new(Kind::Busy, "the first index is still being built, and this call was not run")
                    .with_hint("call again in a little while"))
            }
            Err(_) => answer.await.map_err(|_| failed())?,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_ends_only_its_own_call() {
        let folder = tempfile::tempdir().unwrap();
        let (worker, runtime) =
            (Worker::start(folder.path().into()).unwrap(), crate::mcp::runtime().unwrap());
        assert!(runtime.block_on(worker.run(|_| panic!("on purpose"))).is_err());
        assert_eq!(runtime.block_on(worker.run(|_| Ok("fine".into()))).unwrap(), "fine");
    }
}

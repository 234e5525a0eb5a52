//! The WebSocket of a page that analyses. Each request replaces the one before.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::job::Job;
use super::worker::WorkerHandle;
use crate::front::server::connection::{Connection, End, heartbeats};
use crate::tools::hosting::context::Context;
use crate::tools::hosting::refusal::Refusal;

/// The first iterations come faster than anyone can read them.
const REPORT_GAP: Duration = Duration::from_millis(40);

pub(super) async fn serve(mut client: Connection, context: Arc<Context>) {
    let ended = relay(&mut client, context).await;
    client.close(ended).await;
}

async fn relay(client: &mut Connection, context: Arc<Context>) -> Result<(), End> {
    let mut worker = WorkerHandle::spawn(Arc::clone(&context))?;
    client.send_text(r#"{"type":"welcome"}"#).await?;
    let mut beats = heartbeats();
    loop {
        tokio::select! {
            changed = worker.reports.changed() => {
                changed.or(Err(Refusal::Internal))?;
                let report = worker.reports.borrow_and_update().clone();
                client.send_text(report).await?;
                sleep(REPORT_GAP).await;
            }
            _ = beats.tick() => client.send_heartbeat().await?,
            text = client.next_text() => {
                worker.stop();
                match Job::read(&text?, &context.settings.variants) {
                    Ok(job) => job.into_iter().for_each(|job| worker.start(job)),
                    Err(refusal) => client.send_text(refusal.json()).await?,
                }
            }
        }
    }
}

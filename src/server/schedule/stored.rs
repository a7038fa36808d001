//! Schedules in the database: putting them there, and showing them without their secrets.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use super::{CREDENTIALS, OTHER_SECRETS, Own, Schedule, dotted, is_name};
use crate::server::Hub;
use crate::server::db::StoredSchedule;
use crate::server::network::Policy;
use crate::server::run::Run;
use crate::{Error, Result};

/// A schedule without its secrets, and how it stands.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScheduleView {
    /// Its name.
    #[serde(skip)]
    pub name: String,
    /// The site that it checks.
    pub site: String,
    /// When it runs, in words.
    pub description: String,
    /// `None` while it is paused.
    pub next_run_at: Option<Timestamp>,
    /// Whether it comes from a file, and so changes only with that.
    pub from_file: bool,
    /// The keys that are set but not shown, such as `config.credentials.password`.
    hidden: Vec<String>,
    last_run: Option<Run>,
    #[serde(flatten)]
    definition: Value,
}

impl Hub {
    /// Adds a schedule, or replaces the one of its name. A running server picks it up at once.
    pub async fn add_schedule(&self, schedule: &Schedule) -> Result<ScheduleView> {
        let earlier = self.stored_schedule(schedule.name()).await?;
        earlier.as_ref().map_or(Ok(()), require_editable)?;
        let stored = self.prepare(schedule, earlier.as_ref(), &Policy::default())?;
        self.db.put_schedule(&stored, true).await?;
        self.view(stored).await
    }

    /// Every schedule, by name.
    pub async fn schedules(&self) -> Result<Vec<ScheduleView>> {
        futures_util::future::try_join_all(self.db.schedules().await?.into_iter().map(|stored| self.view(stored))).await
    }

    /// Removes a schedule. Its runs stay.
    pub async fn remove_schedule(&self, name: &str) -> Result<()> {
        require_editable(&self.stored_schedule(name).await?.ok_or_else(no_such_schedule)?)?;
        self.db.remove_schedule(name).await
    }

    pub(in crate::server) async fn stored_schedule(&self, name: &str) -> Result<Option<StoredSchedule>> {
        if is_name(name) { self.db.schedule(name).await } else { Ok(None) }
    }

    /// Vets and seals a schedule. If its timing is that of the `earlier` one, a run that was missed is still owed.
    pub(in crate::server) fn prepare(
        &self,
        schedule: &Schedule,
        earlier: Option<&StoredSchedule>,
        policy: &Policy,
    ) -> Result<StoredSchedule> {
        let Own { name, cron, time_zone, paused, webhook } = &schedule.own;
        let subject = schedule.job.vet(policy)?.subject;
        webhook.as_ref().map_or(Ok(()), |webhook| webhook.vet(policy))?;
        let has_same_timing = |earlier: &&StoredSchedule| {
            let earlier = self.vault.unseal::<Schedule>(&earlier.sealed);
            earlier.is_ok_and(|Schedule { own, .. }| (&own.cron, &own.time_zone) == (cron, time_zone))
        };
        let next_at = earlier.filter(has_same_timing).and_then(|earlier| earlier.next_at);
        let next_at = next_at.or(schedule.timing()?.next_after(Timestamp::now())).filter(|_| !paused);
        Ok(StoredSchedule { name: name.clone(), sealed: self.vault.seal(schedule), subject, from_file: false, next_at })
    }

    pub(in crate::server) async fn view(&self, stored: StoredSchedule) -> Result<ScheduleView> {
        let schedule: Schedule = self.vault.unseal(&stored.sealed)?;
        let mut definition = schedule.to_json();
        definition["kind"] = stored.subject.kind.to_string().into();
        let mut remove = |key: &&str| {
            let (parent, last) = key.rsplit_once('/')?;
            definition.pointer_mut(parent)?.as_object_mut()?.shift_remove(last).map(|_| dotted(key))
        };
        let hidden = CREDENTIALS.iter().chain(&OTHER_SECRETS).filter_map(&mut remove).collect();
        if let Some(base) = definition
            .pointer_mut("/journey/baseUrl")
            .filter(|base| base.as_str().is_some_and(|base| base.contains('@')))
        {
            *base = stored.subject.url.as_str().into();
        }
        Ok(ScheduleView {
            last_run: self.db.last_run_of(&stored.name).await?,
            description: format!("{} ({})", schedule.timing()?.describe(), schedule.own.time_zone),
            name: stored.name,
            site: stored.subject.site,
            next_run_at: stored.next_at,
            from_file: stored.from_file,
            hidden,
            definition,
        })
    }
}

pub fn no_such_schedule() -> Error {
    Error::new("there is no schedule of that name", "List the schedules to see their names.")
}

pub fn require_editable(stored: &StoredSchedule) -> Result<()> {
    match stored.from_file {
        true => {
            Err(Error::new(format!("`{}` comes from a file", stored.name), "Change the file, and restart the server."))
        }
        false => Ok(()),
    }
}

//! Finds and starts Chromium, and sees to it that neither it nor its profile outlives us.

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};

use crate::scope::Scope;
use crate::settings::Settings;
use crate::text::shorten;
use crate::{Error, Result};

const PROFILE_PREFIX: &str = "tester-profile-";
const LOG: &str = "stderr.log";
/// Starts a program with 4 GB for each of its processes, so that a page that takes more ends only its own renderer.
const WITH_CAPPED_MEMORY: &str = r#"ulimit -d 4194304 2>/dev/null; exec "$@""#;
const INSTALL: &str =
    "Install Chromium (on Debian: apt-get install chromium-headless-shell), or set CHROME_PATH to Chrome or Edge.";

/// The headless shell loads a page with half the work of the full browser.
const HEADLESS_ONLY: [&str; 2] = ["chromium-headless-shell", "chrome-headless-shell"];
const FULL: [&str; 8] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
];

/// A running browser. Dropping it ends the browser and removes the profile.
pub struct Process {
    browser: Child,
    /// Does the cleaning up when its standard input closes, which happens even if we are killed.
    watchdog: Child,
    program: PathBuf,
    profile: PathBuf,
    _in_use: File,
}

impl Process {
    /// Also returns the pipes for commands and for replies.
    pub fn start(settings: &Settings, scope: &Scope) -> Result<(Self, PipeWriter, PipeReader)> {
        let program = find(settings)?;
        sweep_stale_profiles();
        Self::spawn(&program, flags(settings, scope))
            .map_err(|error| Error::new(format!("cannot start {}: {error}", program.display()), INSTALL))
    }

    fn spawn(program: &Path, flags: Vec<String>) -> io::Result<(Self, PipeWriter, PipeReader)> {
        let profile = tempfile::Builder::new().prefix(PROFILE_PREFIX).tempdir()?;
        let in_use = File::open(profile.path())?;
        in_use.lock()?;
        let (their_commands, commands) = io::pipe()?;
        let (replies, their_replies) = io::pipe()?;
        // Each has a process group of its own, so that Ctrl-C reaches only us and we can still write a report.
        let browser = Command::new("/bin/sh")
            .args(["-c", WITH_CAPPED_MEMORY, "tester-browser"])
            .arg(program)
            .args(flags)
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .env("TMPDIR", profile.path())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(profile.path().join(LOG))?)
            .process_group(0)
            .fd_mappings(vec![
                FdMapping { parent_fd: their_commands.into(), child_fd: 3 },
                FdMapping { parent_fd: their_replies.into(), child_fd: 4 },
            ])
            .map_err(io::Error::other)?
            .spawn()?;
        let watchdog = Command::new("/bin/sh")
            .args(["-c", include_str!("scripts/watchdog.sh"), "tester-watchdog", &browser.id().to_string()])
            .arg(profile.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let process = Self { browser, watchdog, program: program.into(), profile: profile.keep(), _in_use: in_use };
        Ok((process, commands, replies))
    }

    /// The error for a browser that never answered, with its last words.
    pub fn did_not_start(&self) -> Error {
        let log = fs::read_to_string(self.profile.join(LOG)).unwrap_or_default();
        let last: Vec<_> = log.lines().rev().take(4).map(|line| format!("\n  {}", shorten(line, 300))).collect();
        let fix =
            if log.contains("$DISPLAY") { "There is no display: drop --headed, or use xvfb-run." } else { INSTALL };
        let said: String = last.into_iter().rev().collect();
        Error::new(format!("{} did not start as a browser{said}", self.program.display()), fix)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Waiting closes the watchdog's standard input.
        let _ = self.watchdog.wait();
        // It may still be dying, and would stay as a zombie.
        let _ = self.browser.kill().and_then(|()| self.browser.wait());
    }
}

pub fn find(settings: &Settings) -> Result<PathBuf> {
    if let Some(path) = &settings.chrome_path {
        return which::which(path)
            .map_err(|_| Error::new(format!("CHROME_PATH is {}, which is not a program", path.display()), INSTALL));
    }
    let mut names = HEADLESS_ONLY.iter().filter(|_| settings.headless).chain(&FULL);
    names.find_map(|name| which::which(name).ok()).ok_or_else(|| match settings.headless {
        true => Error::new("no browser was found", INSTALL),
        false => Error::new("no browser with a window was found", "Install Chromium or Chrome, or set CHROME_PATH."),
    })
}

fn flags(settings: &Settings, scope: &Scope) -> Vec<String> {
    let listed = include_str!("flags.txt").lines().filter(|line| line.starts_with("--"));
    let mut flags: Vec<String> = listed.map(Into::into).collect();
    if settings.headless {
        flags.extend(["--headless".into(), "--disable-gpu".into()]);
    }
    // Chromium's sandbox refuses to run as root.
    if rustix::process::geteuid().is_root() {
        flags.push("--no-sandbox".into());
    }
    // WebRTC would go around a proxy. The headless shell and the full browser name the switch differently.
    if settings.proxy.is_some() {
        flags.extend(["force-", ""].map(|start| format!("--{start}webrtc-ip-handling-policy=disable_non_proxied_udp")));
    }
    // Interception does not see WebSockets or early connections, but they need the resolver.
    if let Some(hosts) = scope.reachable_hosts().filter(|_| settings.proxy.is_none()) {
        let allowed = hosts.iter().map(|host| match host.contains(':') {
            true => format!("MAP {host} {host},"),
            false => format!("EXCLUDE {host},"),
        });
        flags.push(format!("--host-resolver-rules={}MAP * ~NOTFOUND", allowed.collect::<String>()));
    }
    flags
}

/// Removes what a power cut left behind. A profile in use is locked, but for a moment after it is made.
fn sweep_stale_profiles() {
    let entries = fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PROFILE_PREFIX)) {
        let age = entry.metadata().and_then(|facts| facts.modified()).ok().and_then(|at| at.elapsed().ok());
        if age > Some(Duration::from_secs(10)) && File::open(entry.path()).is_ok_and(|folder| folder.try_lock().is_ok())
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

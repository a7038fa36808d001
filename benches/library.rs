//! One job through the library, for `features.mjs`: `library discover|audit URL PAGES`.

use sitetester::{Settings, Tester};

#[tokio::main]
async fn main() -> sitetester::Result<()> {
    let [job, url, pages] = [1, 2, 3].map(|at| std::env::args().nth(at).expect("a job, an address and a number"));
    let max_pages = pages.parse().expect("a number of pages");
    let tester = Tester::new(Settings { max_pages, no_scenarios: true, no_reuse: true, ..Settings::default() });
    if job == "discover" { tester.discover(&url).await.map(drop) } else { tester.run(&url).await.map(drop) }
}

//! The floor for `discover --no-browser`: fetches the addresses in a file, and parses each page, on every core.

use futures_util::{StreamExt, stream};

// As in the program, or the floor would not be one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main]
async fn main() {
    let list = std::fs::read_to_string(std::env::args().nth(1).expect("a file of addresses")).unwrap();
    let client = reqwest::Client::new();
    let nodes = |url: &str| {
        let request = client.get(url).send();
        tokio::spawn(async {
            let html = request.await.unwrap().text().await.unwrap();
            scraper::Html::parse_document(&html).tree.nodes().len()
        })
    };
    let counts: Vec<_> = stream::iter(list.lines()).map(nodes).buffer_unordered(8).collect().await;
    println!("{} nodes", counts.into_iter().map(Result::unwrap).sum::<usize>());
}

//! The playback commands, which are the same for every game.

use cogcade_engine::Object;
use cogcade_testkit::{EVERYTHING, Watcher, scripted};
use serde_json::json;

#[test]
fn commands_steer_the_playhead() {
    let game = cogcade_catalog::CATALOG.by_name("cabinet").unwrap();
    let setup = game.configure(&Object::new()).unwrap();
    let mut episode = setup.start(1, &scripted(game.info(), ["bulwark"; 4]), EVERYTHING);
    episode.advance();
    let mut watcher = Watcher::of(game, episode.replay().unwrap());
    let first = watcher.after("");
    let (start, end) = (first["st"].as_i64().unwrap(), first["mx"].as_i64().unwrap());
    for (command, tick) in
        [("s:500", 500), ("b", 499), (".", 619), ("s:-9", start), ("e", end), ("?,", start)]
    {
        let chrome = watcher.after(command);
        assert_eq!(
            (&chrome["t"], &chrome["pl"], &chrome["events"]),
            (&json!(tick), &json!(false), &json!([]))
        );
        assert_eq!(i64::from(watcher.viewer.playback().state().tick()), tick);
    }
    assert_eq!(watcher.after("f4+p")["t"], start + 8);
    assert_eq!(watcher.after("5")["sp"], 0.5);
    assert_eq!(watcher.after("r")["lp"], false);
    watcher.after("1eb");
    assert_eq!(watcher.after("p")["t"], end);
    let stopped = watcher.after("");
    assert_eq!(json!([stopped["t"], stopped["pl"], stopped["hold"]]), json!([end, false, null]));
}

//! Who holds a seat.

use std::time::Duration;

use cogcade_engine::{BySeat, Object, Seat};
use cogcade_server::Hub;
use cogcade_server::hub::{Packet, Refusal};
use tokio::time::sleep;

const SILENCE: Duration = Duration::from_secs(5);

#[tokio::test(start_paused = true)]
async fn a_seat_passes_to_a_newcomer_only_if_its_holder_no_longer_answers() {
    let setup = cogcade_catalog::CATALOG.by_name("cabinet").unwrap().configure(&Object::new());
    let (hub, seat) = (Hub::new(&*setup.unwrap(), BySeat::default(), None), Seat::ALL[0]);
    let (holder, mut outgoing) = hub.sit(seat).unwrap();
    sleep(SILENCE).await;
    let answer = async {
        assert_eq!(outgoing.next().await, Some(Packet::Ping));
        holder.pong();
    };
    tokio::join!(hub.free_if_dead(seat), answer);
    assert_eq!(hub.sit(seat).err(), Some(Refusal::SeatTaken));

    sleep(SILENCE).await;
    hub.free_if_dead(seat).await;
    let _newcomer = hub.sit(seat).unwrap();
    // The end of the old connection is no longer the seat's.
    drop(holder);
    assert_eq!(hub.sit(seat).err(), Some(Refusal::SeatTaken));
}

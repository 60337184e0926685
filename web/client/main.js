// One page serves every purpose, and tells which from its address.

import { servedPage } from "./address.js";
import { Projector } from "./bundle.js";
import { reasonOf, showNotice } from "./notice.js";
import { Show } from "./show.js";
import { watch } from "./watch.js";

try {
  const show = new Show();
  if (servedPage === "player") (await import("./seat.js")).offerSeat(show);
  else if (servedPage) watch(show);
  else new Projector(show).start();
} catch (error) {
  showNotice("The page could not start", { text: reasonOf(error), isFailure: true });
}

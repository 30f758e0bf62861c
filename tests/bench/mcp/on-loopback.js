// Preloaded into a peer that has no option for its address.
import { Server } from "node:net";

const { listen } = Server.prototype;
Server.prototype.listen = function (port, ...rest) {
  return listen.call(this, port, "127.0.0.1", ...rest.filter((value) => typeof value === "function"));
};

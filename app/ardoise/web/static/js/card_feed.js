// The cards to come. Several are fetched ahead, so that the next one never waits for the server.

import { insist } from "./api.js";
import * as outbox from "./outbox.js";

const AHEAD = 12;

export class Feed {
  #path;
  #onSetback;
  #cards = [];
  #actions = 0;
  #isFresh = false;
  #clockSkewMs = 0;
  #refreshing = null;
  progress = { answered: 0, remaining: 0, undo_event_id: null };

  constructor(path, query, onSetback) {
    this.#path = `${path}?${new URLSearchParams({ ...query, ahead: AHEAD })}`;
    this.#onSetback = onSetback;
  }

  // Whether the server has everything, and has said what comes next.
  get isFresh() {
    return this.#isFresh;
  }

  // By the server's clock, as a phone's may be wrong.
  get now() {
    return new Date(Date.now() + this.#clockSkewMs).toISOString();
  }

  // Only the server can draw an exercise's numbers. Without it, the cards behind go first.
  next(isOffline) {
    const isReady = (card) => card.kind !== "exercise" || card.question;
    const card = isOffline ? this.#cards.find(({ kind }) => kind !== "exercise") : this.#cards[0];
    return card && isReady(card) ? card : null;
  }

  holds({ id, seq }) {
    return this.#cards.some((card) => card.id === id && card.seq === seq);
  }

  // Nothing of the card's note is offered again until the server has seen this.
  send(card, path, body) {
    outbox.add(path, body);
    this.#actions += 1;
    this.#isFresh = false;
    this.#cards = this.#cards.filter((other) => other.note_id !== card.note_id);
    const { answered, remaining } = this.progress;
    this.progress = { ...this.progress, answered: answered + 1, remaining: Math.max(1, remaining - 1) };
  }

  refresh() {
    this.#actions += 1;
    this.#isFresh = false;
    return (this.#refreshing ??= this.#fetch().finally(() => (this.#refreshing = null)));
  }

  async #fetch() {
    let reply, actions;
    // A reply to a request made before the latest answer still lists that card.
    do {
      await outbox.flush();
      actions = this.#actions;
      reply = await insist("GET", this.#path, undefined, this.#onSetback);
    } while (actions !== this.#actions);
    this.#cards = reply.card ? [reply.card, ...reply.upcoming] : [];
    // This loads their images, while there is a connection.
    for (const { front, back } of this.#cards) document.createElement("div").innerHTML = front + back;
    this.#clockSkewMs = Date.parse(reply.now) - Date.now();
    this.progress = reply.progress;
    this.#isFresh = true;
  }
}

// The cards to come. Several are fetched ahead, so that the next one never waits for the server.

import { insist } from "./api.js";
import * as outbox from "./outbox.js";

// After an answer, the server is asked for a few. The rest of the reserve is renewed when it runs low.
const FEW = 2;
const LEAST_IN_RESERVE = 8;
const MOST_IN_RESERVE = 16;

export class Feed {
  #path;
  #query;
  #onSetback;
  #cards = [];
  #actions = 0;
  #isFresh = false;
  #doubtsReserve = false;
  #clockSkewMs = 0;
  #refreshing = null;
  progress = { answered: 0, remaining: 0, undo_event_id: null };

  constructor(path, query, onSetback) {
    this.#path = path;
    this.#query = query;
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

  // `doubtsReserve`: more may have changed than the cards answered here.
  refresh(doubtsReserve) {
    this.#actions += 1;
    this.#doubtsReserve ||= doubtsReserve;
    this.#isFresh = false;
    return (this.#refreshing ??= this.#fetch().finally(() => (this.#refreshing = null)));
  }

  async #fetch() {
    let reply, actions, ahead;
    // A reply to a request made before the latest answer still lists that card.
    do {
      await outbox.flush();
      actions = this.#actions;
      ahead = this.#doubtsReserve || this.#cards.length <= LEAST_IN_RESERVE ? MOST_IN_RESERVE : FEW;
      const query = new URLSearchParams({ ...this.#query, ahead });
      reply = await insist("GET", `${this.#path}?${query}`, undefined, this.#onSetback);
    } while (actions !== this.#actions);
    const sent = reply.card ? [reply.card, ...reply.upcoming] : [];
    const kept = ahead === FEW ? this.#cards.filter(({ id }) => !sent.some((card) => card.id === id)) : [];
    this.#cards = [...sent, ...kept].slice(0, reply.progress.remaining);
    this.#doubtsReserve = false;
    // This loads their images, while there is a connection.
    for (const { front, back } of sent) document.createElement("div").innerHTML = front + back;
    this.#clockSkewMs = Date.parse(reply.now) - Date.now();
    this.progress = reply.progress;
    this.#isFresh = true;
  }
}

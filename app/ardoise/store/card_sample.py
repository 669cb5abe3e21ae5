"""An evenly spread sample of cards, which keeps a forecast fast in a collection of any size."""

from collections.abc import Mapping
from datetime import date
from math import ceil

from sqlalchemy import BigInteger, select

from ardoise.store import log
from ardoise.store.due import IS_EXERCISE, Decks, WaitingCards
from ardoise.store.tables import CardRow, StateRow
from ardoise_cards.scheduling.forecast import SampledCard
from ardoise_cards.scheduling.state import State

_SIZE = 150
_ONE_IN = 32
# This multiplier is 2**16 over the golden ratio, so the chosen ids follow no pattern that a deck could share.
_IS_CANDIDATE = CardRow.id.cast(BigInteger) * 40_503 % 2**16 < 2**16 // _ONE_IN


def sample(
    cards: WaitingCards, decks: Decks, due_by: date | None = None, supposed: Mapping[int, State] | None = None
) -> list[SampledCard]:
    """A state in `supposed` takes the place of the card's stored one."""
    everyone = cards.in_decks(select(CardRow.id), decks).order_by(CardRow.position, CardRow.id)
    if due_by:
        everyone = everyone.where(StateRow.due_day <= due_by)
    # Among many cards, only some are put in order.
    ids, stands_for = cards.run(everyone.where(_IS_CANDIDATE)).scalars().all(), _ONE_IN
    if len(ids) < 3 * _SIZE:
        ids, stands_for = cards.run(everyone).scalars().all(), 1
    # The step is fractional. An even step would pick only one direction of each reversed note.
    ranks = {ceil(len(ids) * (place + 1) / _SIZE) for place in range(_SIZE)} - {0}
    query = select(CardRow.id, IS_EXERCISE, CardRow.deck_id, CardRow.position)
    query = query.where(CardRow.id.in_([ids[rank - 1] for rank in ranks]))
    rows = cards.run(query.order_by(CardRow.position, CardRow.id)).all()
    states = log.states(cards.session, cards.user_id, [row.id for row in rows])
    return [
        SampledCard(
            (supposed or {}).get(card_id) or states[card_id],
            is_exercise,
            deck_id,
            stands_for * len(ids) / len(ranks),
            position,
        )
        for card_id, is_exercise, deck_id, position in rows
    ]

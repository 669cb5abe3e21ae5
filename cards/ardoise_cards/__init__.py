"""What a card is: notes, their schedule and the files that carry them. Internal to Ardoise."""

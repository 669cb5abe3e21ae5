"""From a learner's course notes to draft cards, by rules: `proposals.read_notes` is the way in."""

"""Party games for a projector and a room of phones, played under the sealed rules of competitions."""

"""Practice by mail. A scrimmage is booked with its mail, and played where it delays no other."""

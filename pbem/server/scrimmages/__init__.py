"""Plays the scrimmages that coaches have booked, where that delays no other mail."""

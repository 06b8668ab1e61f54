package com.example.bookings;

/**
 * A message's payload.
 *
 * @param failures how many attempts fail before one succeeds
 */
record Booking(String id, long cents, int failures) {}

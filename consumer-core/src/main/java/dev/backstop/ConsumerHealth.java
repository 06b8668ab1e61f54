package dev.backstop;

/**
 * How a consumer is doing at one moment.
 *
 * @param live false if only a restart can help; an outage of the store or the broker leaves it true
 * @param ready whether it is running and can reach the store and the broker
 * @param detail what is wrong or why it is paused, in words; empty if all is well
 */
public record ConsumerHealth(boolean live, boolean ready, String detail) {}

package dev.backstop.spi;

import java.util.UUID;

/** The right to run one key's parked messages. */
public record Lease(UUID keyHash, UUID token) {}

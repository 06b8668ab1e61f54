package dev.backstop.postgres.internal.database;

import static java.util.Objects.requireNonNull;

import dev.backstop.spi.StoreUnavailableException;

/** A value cannot be encrypted or decrypted. It counts as an outage, so no message is blamed. */
public final class CipherException extends StoreUnavailableException {
  private static final long serialVersionUID = 1;

  private final boolean aboutOneValue;

  CipherException(String message, boolean aboutOneValue) {
    super(message, null, true);
    this.aboutOneValue = aboutOneValue;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** Whether other values may open, so that only what needs this one has to wait. */
  public boolean isAboutOneValue() {
    return aboutOneValue;
  }
}

package dev.backstop.postgres;

import java.security.GeneralSecurityException;

/**
 * Encrypts what a store keeps of messages: payloads, edits, readable views, headers, step results,
 * published messages, reasons and stack traces.
 *
 * <p>An implementation must be thread-safe, and must authenticate both the ciphertext and the
 * associated data, which names the value's consumer and message. It is called inside database
 * transactions, several times for each stored message, so it should not make a network call for
 * each value. Whatever it throws makes messages wait, and costs them no attempt.
 */
public interface PayloadCipher {
  /** Encrypts under the current key. */
  byte[] encrypt(byte[] plaintext, byte[] associatedData) throws GeneralSecurityException;

  /** Decrypts what was encrypted with this associated data, under any key that is still in use. */
  byte[] decrypt(byte[] ciphertext, byte[] associatedData) throws GeneralSecurityException;

  /**
   * A name for the current key, which is stored in clear with each value: at most 200 characters of
   * printable ASCII. By it, encrypting what is stored passes over the values that are under this
   * key already, and waits for instances that use another. The default is empty, which means
   * unknown.
   */
  default String currentKeyId() {
    return "";
  }
}

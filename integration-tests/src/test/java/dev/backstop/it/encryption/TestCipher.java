package dev.backstop.it.encryption;

import dev.backstop.postgres.PayloadCipher;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** A user's own cipher. Each key is a letter, and the first is current. It can be made to fail. */
public final class TestCipher implements PayloadCipher {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int HEAD = 13;

  final AtomicInteger refusals = new AtomicInteger();
  volatile String keys;
  volatile boolean down;

  public TestCipher(String keys) {
    this.keys = keys;
  }

  @Override
  public byte[] encrypt(byte[] plaintext, byte[] associatedData) throws GeneralSecurityException {
    byte[] head = new byte[HEAD];
    RANDOM.nextBytes(head);
    head[0] = (byte) keys.charAt(0);
    byte[] body = aes(Cipher.ENCRYPT_MODE, head, associatedData).doFinal(plaintext);
    return ByteBuffer.allocate(HEAD + body.length).put(head).put(body).array();
  }

  @Override
  public byte[] decrypt(byte[] ciphertext, byte[] associatedData) throws GeneralSecurityException {
    return aes(Cipher.DECRYPT_MODE, ciphertext, associatedData)
        .doFinal(ciphertext, HEAD, ciphertext.length - HEAD);
  }

  @Override
  public String currentKeyId() {
    return keys.substring(0, 1);
  }

  private Cipher aes(int mode, byte[] head, byte[] associatedData) throws GeneralSecurityException {
    if (down) {
      refusals.incrementAndGet();
      throw new IllegalStateException("the vault is sealed");
    }
    if (keys.indexOf(head[0]) < 0) {
      throw new GeneralSecurityException("no such key");
    }
    byte[] key = new byte[16];
    Arrays.fill(key, head[0]);
    Cipher aes = Cipher.getInstance("AES/GCM/NoPadding");
    aes.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, head, 1, HEAD - 1));
    aes.updateAAD(associatedData);
    return aes;
  }
}

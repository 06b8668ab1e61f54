package dev.backstop.postgres;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.KmsClient;
import java.security.GeneralSecurityException;
import java.util.concurrent.atomic.AtomicInteger;

/** A KMS in this process, which is found on the class path as Tink's own clients are. */
public final class FakeKms implements KmsClient {
  static final String URI = "fake-kms://payments";
  static final AtomicInteger CALLS = new AtomicInteger();
  static volatile Aead key;

  @Override
  public boolean doesSupport(String keyUri) {
    return keyUri.equals(URI);
  }

  @Override
  public KmsClient withCredentials(String path) {
    return this;
  }

  @Override
  public KmsClient withDefaultCredentials() {
    return this;
  }

  @Override
  public Aead getAead(String keyUri) throws GeneralSecurityException {
    CALLS.incrementAndGet();
    Aead known = key;
    if (known == null) {
      throw new GeneralSecurityException("access denied");
    }
    return known;
  }
}

package dev.backstop.kafka.internal;

import static java.util.Objects.requireNonNull;

import dev.backstop.Credentials;
import dev.backstop.spi.CurrentCredentials;
import java.util.List;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.jspecify.annotations.Nullable;

/**
 * Gives a Kafka client the current credentials each time it signs in. Kafka's own handler keeps
 * those that the client was made with, and a new consumer would mean a rebalance.
 */
public final class CredentialsCallbackHandler implements AuthenticateCallbackHandler {
  /** The client's property whose value is the {@link CurrentCredentials}. */
  public static final String PROPERTY = "backstop.credentials";

  private @Nullable CurrentCredentials credentials;
  private volatile @Nullable Credentials signingIn;

  @Override
  public void configure(
      Map<String, ?> properties, String mechanism, List<AppConfigurationEntry> modules) {
    credentials = (CurrentCredentials) properties.get(PROPERTY);
  }

  /** SCRAM asks for the password a round trip after the user, and the two must belong together. */
  @Override
  public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
    for (Callback callback : callbacks) {
      if (callback instanceof NameCallback name) {
        Credentials now = requireNonNull(credentials).get();
        signingIn = now;
        name.setName(now.user());
      } else if (callback instanceof PasswordCallback password) {
        password.setPassword(requireNonNull(signingIn).password().toCharArray());
      } else {
        throw new UnsupportedCallbackException(callback);
      }
    }
  }

  @Override
  public void close() {}
}

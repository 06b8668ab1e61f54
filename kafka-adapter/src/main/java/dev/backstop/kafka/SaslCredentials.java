package dev.backstop.kafka;

import dev.backstop.BackstopException;
import dev.backstop.Credentials;
import dev.backstop.kafka.internal.CredentialsCallbackHandler;
import dev.backstop.spi.CurrentCredentials;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/** A builder's {@code credentials}, as the properties that make a client sign in with them. */
final class SaslCredentials {
  private static final Map<String, Class<?>> LOGIN_MODULES =
      Map.of(
          "PLAIN", PlainLoginModule.class,
          "SCRAM-SHA-256", ScramLoginModule.class,
          "SCRAM-SHA-512", ScramLoginModule.class);

  private final CurrentCredentials current;
  private final Class<?> loginModule;

  /** Refuses properties under which the credentials would be ignored. */
  SaslCredentials(String servers, Supplier<Credentials> supplier, Map<String, Object> properties) {
    for (String other :
        List.of(SaslConfigs.SASL_JAAS_CONFIG, SaslConfigs.SASL_CLIENT_CALLBACK_HANDLER_CLASS)) {
      if (properties.containsKey(other)) {
        throw new IllegalArgumentException(
            "Remove the Kafka property %s: the credentials come from a file or a supplier"
                .formatted(other));
      }
    }
    String protocol = String.valueOf(properties.get(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG));
    Class<?> module =
        LOGIN_MODULES.get(String.valueOf(properties.get(SaslConfigs.SASL_MECHANISM)).trim());
    if (module == null || !protocol.trim().toUpperCase(Locale.ROOT).startsWith("SASL_")) {
      throw new IllegalArgumentException(
          "credentials from a file or a supplier need the Kafka properties security.protocol"
              + " (SASL_SSL or SASL_PLAINTEXT) and sasl.mechanism (PLAIN, SCRAM-SHA-256 or"
              + " SCRAM-SHA-512)");
    }
    loginModule = module;
    current = new CurrentCredentials("Kafka at " + servers, () -> withUser(supplier.get()));
  }

  private static Credentials withUser(Credentials given) {
    if (given != null && given.user() == null) {
      throw new BackstopException("they name no user, which Kafka needs");
    }
    return given;
  }

  Map<String, Object> properties() {
    return Map.of(
        SaslConfigs.SASL_JAAS_CONFIG,
        loginModule.getName() + " required;",
        SaslConfigs.SASL_CLIENT_CALLBACK_HANDLER_CLASS,
        CredentialsCallbackHandler.class,
        CredentialsCallbackHandler.PROPERTY,
        current);
  }

  /** Fails with the cause if they have never been read. Inside a client it would be a timeout. */
  void requireReadable() {
    current.get();
  }
}

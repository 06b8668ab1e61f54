package dev.backstop.postgres.internal.triage;

import dev.backstop.postgres.StoredEncryption;
import dev.backstop.postgres.internal.audit.AuditedChange;
import dev.backstop.postgres.internal.database.AsciiText;
import dev.backstop.postgres.internal.database.Ciphertexts;
import dev.backstop.postgres.internal.database.ConsumerCodec;
import dev.backstop.postgres.internal.database.Database;
import dev.backstop.postgres.internal.database.Transaction;
import dev.backstop.spi.Result;
import dev.backstop.triage.Action;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Checks and records the changes to a consumer's encryption, which a {@link Rewrite} makes. */
public final class PostgresEncryption implements StoredEncryption {
  private final TriageTransactions transactions;
  private final Ciphertexts ciphertexts;
  private final String operator;

  public PostgresEncryption(Database database, String operator) {
    this.transactions = new TriageTransactions(database);
    this.ciphertexts = database.ciphertexts();
    this.operator = TriageErrors.operator(operator);
  }

  @Override
  public Optional<String> obstacle(String consumer) {
    return transactions.run(tx -> obstacle(tx, find(tx, consumer), currentKeyId()));
  }

  @Override
  public Result encrypt(String name, String reason, LongConsumer progress) {
    String why = TriageErrors.reason(reason);
    Rewrite rewrite =
        transactions.run(
            tx -> {
              KnownConsumer consumer = find(tx, name);
              String keyId = currentKeyId();
              Optional<String> obstacle = obstacle(tx, consumer, keyId);
              if (obstacle.isPresent()) {
                throw TriageErrors.refused("nothing was changed: %s", obstacle.get());
              }
              ConsumerCodec codec = new ConsumerCodec(ciphertexts, consumer.id());
              byte[] keyCheck =
                  tx.sql("encryption.begin")
                      .bind("consumer", consumer.id())
                      .bind("keyCheck", codec.newKeyCheck())
                      .one(row -> row.getBytes(1));
              codec.follow(name, keyCheck).requireKey();
              new AuditedChange(
                      operator, Action.ENCRYPT, keyId.isEmpty() ? "all" : "key=" + keyId, why)
                  .record(tx, consumer.id());
              return new Rewrite(consumer.id(), codec, keyId, UnaryOperator.identity());
            });
    Result result = rewrite.run(transactions, progress);
    // Last, so that an instance which lacks the old key cannot start while anything needs it. This
    // cipher has that key, so what it could not open needs some other.
    transactions.use(
        tx -> {
          rewrite.codec.requireKey();
          setKeyCheck(tx, rewrite.consumerId, rewrite.codec.newKeyCheck());
        });
    return result;
  }

  @Override
  public Result decrypt(String name, String reason, LongConsumer progress) {
    AuditedChange audit =
        new AuditedChange(operator, Action.DECRYPT, "all", TriageErrors.reason(reason));
    Rewrite rewrite =
        transactions.run(
            tx -> {
              int id = withoutEncryptingInstance(tx, name).id();
              ConsumerCodec codec = tx.codecToWrite(id);
              codec.requireKey();
              audit.record(tx, id);
              boolean holdsAnyText =
                  tx.sql("schema.encoding").one(row -> row.getString(1)).equals("UTF8");
              return new Rewrite(
                  id,
                  codec.writing(false),
                  null,
                  holdsAnyText ? UnaryOperator.identity() : AsciiText::of);
            });
    Result result = rewrite.run(transactions, progress);
    if (result.unreadable() == 0) {
      transactions.use(tx -> setKeyCheck(tx, withoutEncryptingInstance(tx, name).id(), null));
    }
    return result;
  }

  @Override
  public void forgetKey(String name, String reason) {
    AuditedChange audit =
        new AuditedChange(operator, Action.DECRYPT, "forget-key", TriageErrors.reason(reason));
    transactions.use(
        tx -> {
          int id = withoutEncryptingInstance(tx, name).id();
          setKeyCheck(tx, id, null);
          audit.record(tx, id);
        });
  }

  private String currentKeyId() {
    String keyId = ciphertexts.currentKeyId();
    if (keyId == null) {
      throw TriageErrors.invalid("no cipher is set here; give the keyset that the consumer uses");
    }
    return keyId;
  }

  /** An instance under another key may lack this one, and would go on adding what needs its own. */
  private static Optional<String> obstacle(Transaction tx, KnownConsumer consumer, String keyId)
      throws SQLException {
    for (Instance instance : instances(tx, consumer)) {
      String who = "instance %s of %s".formatted(instance.name(), consumer.name());
      if (instance.keyId() == null) {
        return Optional.of(who + " has no cipher; deploy it with one, or stop it");
      } else if (!instance.keyId().equals(keyId)) {
        return Optional.of(
            "%s encrypts under key '%s', and this process under '%s'; give both the same keyset"
                .formatted(who, instance.keyId(), keyId));
      }
    }
    return Optional.empty();
  }

  private static KnownConsumer withoutEncryptingInstance(Transaction tx, String name)
      throws SQLException {
    KnownConsumer consumer = find(tx, name);
    for (Instance instance : instances(tx, consumer)) {
      if (instance.keyId() != null) {
        throw TriageErrors.refused(
            "instance %s of %s has a cipher, and would go on encrypting; stop it first",
            instance.name(), name);
      }
    }
    return consumer;
  }

  private static List<Instance> instances(Transaction tx, KnownConsumer consumer)
      throws SQLException {
    return tx.sql("encryption.live_instances")
        .bind("consumer", consumer.id())
        .list(row -> new Instance(row.getString("name"), row.getString("key_id")));
  }

  private static void setKeyCheck(Transaction tx, int consumerId, byte @Nullable [] keyCheck)
      throws SQLException {
    tx.sql("encryption.set_key_check")
        .bind("consumer", consumerId)
        .bind("keyCheck", keyCheck)
        .update();
  }

  private static KnownConsumer find(Transaction tx, String name) throws SQLException {
    return KnownConsumer.consumerOrOutbox(KnownConsumer.withOutboxes(tx), name);
  }

  private record Instance(String name, @Nullable String keyId) {}
}

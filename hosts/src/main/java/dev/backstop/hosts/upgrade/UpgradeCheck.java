package dev.backstop.hosts.upgrade;

import static java.util.Objects.requireNonNull;

import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.TinkJsonProtoKeysetFormat;
import com.google.crypto.tink.aead.AeadConfig;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import dev.backstop.testkit.LocalKafka;
import dev.backstop.testkit.LocalPostgres;
import dev.backstop.testkit.LocalSqs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Map;

/** The entry point of {@code bin/upgrade-check}, which gives its settings as system properties. */
public final class UpgradeCheck {
  private UpgradeCheck() {}

  /** Exits with 0 only if every step works and every message is accounted for. */
  public static void main(String[] args) {
    Path work = Path.of(setting("work"));
    boolean passed = false;
    System.out.println("Starting servers ...");
    try (LocalPostgres postgres =
            LocalPostgres.builder().durable(true).setting("max_wal_size", "4GB").start();
        LocalKafka kafka = LocalKafka.start();
        LocalSqs sqs = LocalSqs.start()) {
      passed = check(work, postgres.createDatabase(), kafka, sqs);
    } catch (Exception e) {
      System.out.println(e);
    }
    System.out.println(passed ? "\nPASSED" : "\nFAILED; the logs are in " + work);
    System.exit(passed ? 0 : 1);
  }

  private static boolean check(Path work, String url, LocalKafka kafka, LocalSqs sqs)
      throws Exception {
    Path root = Path.of(setting("root"));
    Path calls = work.resolve("calls");
    try (Tables tables = new Tables(url);
        Traffic traffic = new Traffic(kafka, sqs);
        Fleet fleet =
            new Fleet(work, root.resolve("hosts/applications/upgrade/consumer.yaml"), tables)) {
      Runtime.getRuntime().addShutdownHook(new Thread(fleet::close));
      Map<String, String> environment =
          Map.of(
              "BACKSTOP_DB_URL",
              url,
              "KAFKA",
              kafka.bootstrapServers(),
              "QUEUE",
              traffic.queueUrl(),
              "HANDLERS",
              work.resolve("classes").toString(),
              "CALLS",
              calls.toString(),
              "AWS_ACCESS_KEY_ID",
              "local",
              "AWS_SECRET_ACCESS_KEY",
              "local",
              "AWS_EC2_METADATA_DISABLED",
              "true");
      Release old = release("old", environment);
      Release next = release("new", environment);
      String page = Files.readString(root.resolve("docs/upgrading.md"));
      new Upgrade(old, next, fleet, tables, traffic, newKeyset(work), page)
          .run(Long.parseLong(setting("rows")));
      Drain.run(url, tables, traffic, calls);
      fleet.stop("new-3");
      return new Account(tables, traffic, Call.readAll(calls)).print(old, next);
    }
  }

  private static Release release(String which, Map<String, String> environment) {
    return new Release(
        setting(which + ".version"),
        setting(which + ".service"),
        setting(which + ".cli"),
        environment);
  }

  @SuppressWarnings("InlineMeInliner") // the replacements are only in the newest Tink
  private static Path newKeyset(Path work) throws GeneralSecurityException, IOException {
    AeadConfig.register();
    return Files.writeString(
        work.resolve("keyset.json"),
        TinkJsonProtoKeysetFormat.serializeKeyset(
            KeysetHandle.generateNew(PredefinedAeadParameters.AES256_GCM),
            InsecureSecretKeyAccess.get()));
  }

  private static String setting(String name) {
    return requireNonNull(System.getProperty("upgrade." + name), name);
  }
}

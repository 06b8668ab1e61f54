package dev.backstop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.TinkJsonProtoKeysetFormat;
import com.google.crypto.tink.aead.AeadConfig;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import dev.backstop.RetryPolicy;
import dev.backstop.postgres.PostgresStore;
import dev.backstop.postgres.TinkCipher;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EncryptionTest {
  private static final String CARD = "4111111111111111";
  private static final String WITHHELD = "and no cipher is set here";

  private final Shop shop = new Shop();
  private final Cli cli = shop.cli;
  private Path keyset;
  private Cli keyed;
  private String dead;
  private String parked;

  @BeforeEach
  @SuppressWarnings("InlineMeInliner") // the replacements are only in the newest Tink
  void storeInClear(@TempDir Path directory) throws Exception {
    AeadConfig.register();
    keyset =
        Files.writeString(
            directory.resolve("keyset.json"),
            TinkJsonProtoKeysetFormat.serializeKeyset(
                KeysetHandle.generateNew(PredefinedAeadParameters.AES256_GCM),
                InsecureSecretKeyAccess.get()));
    keyed = cli.with("BACKSTOP_KEYSET_FILE", keyset.toString());
    shop.start(
            "ledger",
            builder ->
                builder.retry(RetryPolicy.exponential(Duration.ofHours(1), Duration.ofHours(1))))
        .send("reject " + CARD, "down " + CARD)
        .awaitDeadLetters(1);
    Shop.until(() -> cli.ok("list --parked --json").lines().size() == 1);
    dead = shop.first("id", "");
    parked = shop.first("id", "--parked");
  }

  @AfterEach
  void closeShop() {
    shop.close();
  }

  @Test
  void encryptWaitsForInstancesAndTheCliRedrivesWithoutTheKey() {
    cli.run("encrypt --yes").fails(ExitCode.INVALID, "--keyset");
    keyed.run("encrypt --yes").fails(ExitCode.REFUSED, "has no cipher", "--wait");
    CompletableFuture<Cli.Output> waiting =
        CompletableFuture.supplyAsync(() -> keyed.ok("encrypt --wait --yes --json"));
    shop.stop();
    assertThat(waiting.join().json().get("changed").asInt()).isEqualTo(2);
    assertThat(cli.ok("encrypt --yes --keyset", keyset).out())
        .contains("Encrypted 0 rows of ledger");

    for (String id : List.of(dead, parked)) {
      assertThat(cli.ok("show --trace", id).out().replaceAll("\\s+", " "))
          .contains(WITHHELD)
          .doesNotContain(CARD, "tombstone");
      cli.run("show --payload", id).fails(ExitCode.REFUSED, WITHHELD);
      cli.run("show --raw", id).fails(ExitCode.REFUSED, WITHHELD);
      assertThat(keyed.ok("show --payload", id).out()).contains(CARD, "header-secret");
    }
    assertThat(cli.ok("causes --json").json().toString()).contains(WITHHELD);
    cli.run("list --where card=1").fails(ExitCode.REFUSED, WITHHELD);
    cli.run("export").fails(ExitCode.REFUSED, WITHHELD);
    cli.run("export --keyset nowhere.json").fails(ExitCode.REFUSED, "nowhere.json does not exist");
    assertThat(keyed.ok("export").out()).contains(CARD);

    shop.fix();
    try (PostgresStore store =
        PostgresStore.builder().url(shop.url).cipher(TinkCipher.fromKeyset(keyset)).build()) {
      shop.start("ledger", builder -> builder.store(store));
      cli.ok("mark-fixed --consumer ledger --yes --reason deployed");
      cli.ok("redrive --yes --wait");
      assertThat(shop.ledger()).containsExactly("reject " + CARD);
      keyed
          .run("decrypt --consumer ledger --yes --reason undo")
          .fails(ExitCode.REFUSED, "stop it first");
      shop.stop();
    }
    assertThat(keyed.ok("decrypt --consumer ledger --yes --reason undo").out())
        .contains("Decrypted 1 row");
    shop.start();
    cli.ok("retry --consumer ledger --yes");
    shop.awaitLedger(2);
    assertThat(cli.ok("audit --json").each("action")).contains("encrypt", "decrypt");
  }

  @Test
  void consoleShowsPayloadsOnlyWithTheKeyAndOtherwiseSaysWhyNot() throws Exception {
    shop.stop();
    keyed.ok("encrypt --yes");
    String[] paths = {
      "dead-letters/" + dead + "/payload",
      "parked/" + parked + "/payload",
      "dead-letters/" + dead + "/payload/original",
      "parked/" + parked + "/payload/original"
    };

    assertThat(pages(cli, paths))
        .allSatisfy(page -> assertThat(page).contains(WITHHELD).doesNotContain(CARD, "tombstone"));
    assertThat(cli.ok("audit --json").each("action")).doesNotContain("view");
    assertThat(pages(keyed, paths))
        .allSatisfy(page -> assertThat(page).contains(CARD).doesNotContain("encrypted"));
  }

  private static List<String> pages(Cli as, String... paths) throws Exception {
    var out = new ByteArrayOutputStream();
    var host =
        new ProcessEnvironment(InputStream.nullInputStream(), out, out, as.environment(), false);
    Thread console = new Thread(() -> Main.run(host, "console", "--port", "0", "--json"));
    console.start();
    try {
      Shop.until(() -> out.toString(UTF_8).endsWith("\n"));
      URI link = URI.create(new ObjectMapper().readTree(out.toByteArray()).get("url").asText());
      HttpClient browser = HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
      browser.send(HttpRequest.newBuilder(link).build(), HttpResponse.BodyHandlers.discarding());
      List<String> pages = new ArrayList<>();
      for (String path : paths) {
        pages.add(
            browser
                .send(
                    HttpRequest.newBuilder(link.resolve(path)).build(),
                    HttpResponse.BodyHandlers.ofString())
                .body());
      }
      return pages;
    } finally {
      console.interrupt();
      console.join();
    }
  }
}

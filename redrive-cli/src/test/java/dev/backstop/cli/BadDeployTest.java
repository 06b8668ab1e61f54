package dev.backstop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.BackstopConsumer;
import dev.backstop.Decoder;
import dev.backstop.PermanentException;
import dev.backstop.kafka.KafkaSource;
import dev.backstop.postgres.PostgresStore;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The runbook's commands for a bad deploy, with live traffic on the same keys and a kill. */
@Tag("slow")
class BadDeployTest {
  private static final int KEYS = 1_000;
  private static final int DEAD_PER_KEY = 10;
  private static final int WAITING_PER_KEY = 2;

  private final Shop shop = new Shop();
  private final int[] sent = new int[KEYS];
  private final List<Process> processes = new ArrayList<>();
  private int otherKeys;

  @AfterEach
  void close() {
    processes.forEach(Process::destroyForcibly);
    shop.close();
  }

  @Test
  void everyDeadLetterIsAppliedBeforeTheMessagesBehindIt() throws Exception {
    shop.execute("alter table ledger add place bigint generated always as identity");
    Process bad = launch("4.2.0");
    sendToEveryKey(DEAD_PER_KEY);
    shop.awaitDeadLetters(KEYS * DEAD_PER_KEY);

    Process fixed = null;
    for (String line : runbook()) {
      if (line.startsWith("#")) {
        bad.destroy();
        bad.waitFor();
        sendToEveryKey(WAITING_PER_KEY);
        fixed = launch("4.2.1");
        Shop.until(() -> shop.cli.ok("status").out().contains("ledger runs 4.2.1 on 1 instance"));
      } else {
        shop.cli.ok(line.substring("redrive-cli ".length()) + " --yes");
      }
    }
    flowUntil(() -> redriven() >= 2_000);
    fixed.destroyForcibly().waitFor();
    long atTheKill = redriven();
    launch("4.2.1");
    flowUntil(
        () -> shop.cli.ok("redrives 1 --json").json().get("state").asText().equals("finished"));
    shop.awaitLedger(IntStream.of(sent).sum() + otherKeys);

    assertThat(atTheKill).as("the kill came in the middle").isLessThan(KEYS * DEAD_PER_KEY);
    assertThat(shop.cli.ok("redrives 1 --json").json().get("processed").asInt())
        .isEqualTo(KEYS * DEAD_PER_KEY);
    List<String> ledger = shop.column("select entry from ledger order by place");
    int[] applied = new int[KEYS];
    int lastDeadLetter = 0;
    for (int place = 0; place < ledger.size(); place++) {
      String[] words = ledger.get(place).split(" ", -1);
      if (words[0].equals("account")) {
        int number = applied[Integer.parseInt(words[1])]++;
        assertThat(words[2]).as("the next of key " + words[1]).isEqualTo("" + number);
        lastDeadLetter = number < DEAD_PER_KEY ? place : lastDeadLetter;
      }
    }
    assertThat(ledger.subList(0, lastDeadLetter)).anyMatch(entry -> entry.startsWith("other"));
  }

  private static List<String> runbook() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("backstop.root"), "docs/runbook.md"));
    return page.split("## A bad deploy", 2)[1].split("```(sh)?", 3)[1].strip().lines().toList();
  }

  private void sendToEveryKey(int each) {
    IntStream.range(0, each * KEYS).forEach(i -> sendTo(i % KEYS));
  }

  private void sendTo(int key) {
    shop.sendKeyed("account-" + key, "account " + key + " " + sent[key]++);
  }

  private void flowUntil(Callable<Boolean> condition) {
    Shop.until(
        () -> {
          for (int i = 0; i < 20; i++) {
            shop.send("other " + otherKeys);
            sendTo(otherKeys++ * 37 % KEYS);
          }
          return condition.call();
        });
  }

  private long redriven() {
    return shop.cli.ok("redrives 1 --json").json().get("processed").asLong();
  }

  private Process launch(String version) throws IOException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Deployed.class.getName(),
                shop.url,
                Servers.kafka().bootstrapServers(),
                shop.topic,
                version)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(new File("target/bad-deploy.log")))
            .start();
    processes.add(process);
    return process;
  }

  static final class Deployed {
    public static void main(String[] args) {
      ProcessHandle.current()
          .parent()
          .ifPresent(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
      BackstopConsumer.builder("ledger", Decoder.text())
          .store(PostgresStore.open(args[0]))
          .source(
              KafkaSource.builder()
                  .bootstrapServers(args[1])
                  .topics(args[2])
                  .groupId(args[2])
                  .properties(Map.of("session.timeout.ms", 6_000))
                  .build())
          .version(args[3])
          .lease(Duration.ofSeconds(5))
          .handler(
              (message, ctx) -> {
                if (args[3].equals("4.2.0")) {
                  throw new PermanentException("rejected");
                }
                ctx.writeOnCommit("insert into ledger values (?)", message.payload());
              })
          .build()
          .run();
    }
  }
}

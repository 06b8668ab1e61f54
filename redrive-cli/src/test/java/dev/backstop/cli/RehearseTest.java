package dev.backstop.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.backstop.ConsumerBuilder;
import dev.backstop.Dependency;
import dev.backstop.OutgoingMessage;
import dev.backstop.PermanentException;
import dev.backstop.kafka.KafkaDestination;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RehearseTest {
  private static final Dependency MAIL =
      Dependency.builder("mail").timeout(Duration.ofMinutes(1)).build();

  private final Shop shop = new Shop();
  private final Cli cli = shop.cli;

  @AfterEach
  void close() {
    shop.close();
  }

  @Test
  void followingTheSuggestionsProvesAFixAndReplaysWithNoMarkFixed() {
    shop.start("ledger", builder -> builder.version("4.2.1").rehearsable());
    shop.sendMany("bug", 12).awaitDeadLetters(12);
    String id = shop.first("id", "");
    String rehearse = cli.ok("causes").suggestion("rehearse");
    assertThat(cli.ok("show", id).suggestion("rehearse")).isEqualTo(rehearse);
    assertThat(cli.ok("redrive --dry-run").out())
        .contains("'rehearse'")
        .doesNotContain("mark-fixed");

    Cli.Output unfixed = cli.run(rehearse).exits(ExitCode.REDRIVE_INCOMPLETE);
    assertThat(unfixed.out())
        .contains("0  would succeed", "12  still fail", "12 for cause " + shop.first("cause", ""))
        .doesNotContain("redrive-cli redrive");
    shop.fix();
    Cli.Output proved = cli.ok(unfixed.suggestion("rehearse"));

    assertThat(proved.out())
        .contains(
            "of ledger on version 4.2.1: finished",
            "12  would succeed, writing these rows and publishing nothing",
            "ledger: 12 rows inserted",
            "12 no longer need a fix");
    assertThat(shop.ledger()).isEmpty();
    cli.ok(proved.suggestion("redrive") + " --yes");
    assertThat(shop.ledger()).hasSize(12);
    assertThat(cli.ok("replays --json").each("kind"))
        .containsExactly("redrive", "rehearsal", "rehearsal");
    assertThat(cli.ok("replays").out()).contains("12 processed", "0 would succeed, 12 would fail");
    assertThat(cli.ok("redrives --json").lines()).hasSize(1);
  }

  @Test
  void theReportSeparatesPassesFailuresAndThoseWithNoAnswer() {
    Servers.kafka().createTopic(shop.topic + "-out", 1);
    shop.start().send("bug 1", "bug 2", "bug worse", "bug mail").awaitDeadLetters(4).stop();
    KafkaDestination out = shop.out();
    shop.start(
        "ledger",
        builder ->
            builder
                .rehearsable()
                .publishesTo(out)
                .handler(
                    (message, ctx) -> {
                      if (message.payload().endsWith("worse")) {
                        throw new PermanentException("no \u001b[2J rate");
                      } else if (message.payload().endsWith("mail")) {
                        ctx.runAtMostOnce(MAIL, "mail", key -> {});
                      }
                      ctx.writeOnCommit("insert into ledger values ('a'), ('b')");
                      ctx.publish(out, OutgoingMessage.of("booked"));
                    }));

    Cli.Output first = cli.run("rehearse --consumer ledger --wait --json").exits(1);

    JsonNode report = first.json();
    assertThat(first.err()).isEmpty();
    assertThat(
            Stream.of(
                    "/passed",
                    "/failed",
                    "/inconclusive",
                    "/fixed",
                    "/writes/0/inserted",
                    "/published/0/count",
                    "/failures/0/count",
                    "/inconclusives/0/count")
                .map(field -> report.at(field).intValue()))
        .containsExactly(2, 1, 1, 2, 4, 2, 1, 1);
    Cli.Output text = cli.ok("redrives", report.get("id"));
    assertThat(text.out())
        .contains("Rehearsal ", "1  still fails", "1  is inconclusive", "2 messages published")
        .doesNotContain("Redrive ", "mark-fixed");
    assertThat(cli.ok(text.suggestion("replays")).out())
        .contains("inconclusive", "failed")
        .doesNotContain("\u001b");
    assertThat(cli.ok("cancel --yes", report.get("id")).out())
        .contains("the rehearsal has already ended");

    Cli.Output unanswered =
        cli.run("rehearse --wait --id", report.at("/inconclusives/0/exampleId")).exits(1);
    assertThat(
            cli.ok(unanswered.suggestion("mark-fixed").replace("...", "read") + " --yes --json")
                .each("changed"))
        .containsExactly("1");
  }

  @Test
  void aConsumerThatCannotRehearseIsRefusedBeforeAnyOtherStarts() {
    shop.start("ledger", ConsumerBuilder::rehearsable).start("mailer", builder -> builder);
    shop.sendMany("bug", 2).awaitDeadLetters(4);

    cli.run("rehearse --kind unexpected").fails(ExitCode.REFUSED, "mailer", "rehearsable");
    cli.run("rehearse --cause 00000000").fails(ExitCode.NOT_FOUND, "No dead letter matches");
    assertThat(cli.ok("rehearse --consumer ledger --key nobody").out()).contains("No dead letter");

    assertThat(cli.ok("replays").out()).contains("There has been no replay");
    assertThat(cli.ok("causes --consumer mailer").out())
        .contains("mark-fixed")
        .doesNotContain("rehearse");
  }

  @Test
  void eachConsumerGetsARehearsalWhichWaitsWhileItIsPaused() {
    shop.start("ledger", ConsumerBuilder::rehearsable)
        .start("mailer", ConsumerBuilder::rehearsable);
    shop.sendMany("bug", 2).awaitDeadLetters(4);
    cli.ok("pause --consumer ledger --yes --reason lunch");

    Cli.Output started = cli.ok("rehearse --kind unexpected --limit 3 --reason '4.2.1' --json");

    assertThat(started.each("total")).containsExactly("2", "1");
    assertThat(started.each("reason")).containsOnly("4.2.1");
    assertThat(started.err()).contains("waiting for ledger to be resumed");
  }
}

package dev.backstop.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.cli.console.Visitor.Reply;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("lengthy")
class ReplayPagesTest {
  private KafkaShop kafka;
  private Shop shop;
  private Visitor visitor;

  @BeforeEach
  void start() throws Exception {
    kafka = new KafkaShop();
    shop = kafka.shop;
    visitor = Visitor.of(shop.console());
  }

  @AfterEach
  void stop() {
    kafka.close();
  }

  @Test
  void aCauseOffersARehearsalWhoseReportLeadsToItsRedrive() throws Exception {
    kafka.send("bug 1", "bug 2");
    DeadLetter dead = shop.triage.list(Filter.all(), 0, 1).items().get(0);
    assertThat(visitor.get("/dead-letters/" + dead.id()).body()).contains("/rehearse?id=");
    Reply form =
        visitor.get(visitor.get("/causes/" + dead.cause()).find("href=\"(/rehearse[^\"]*)"));
    shop.deployFix();

    Reply report = ended(visitor.submit(form, "reason", "4.2.1", "limit", "1"));

    assertThat(report.body()).contains("1 would succeed.", "1 row inserted", "4.2.1");
    assertThat(shop.ledger()).isEmpty();
    assertThat(report.find("href=\"(/redrive\\?[^\"]*)")).contains("cause=" + dead.cause());
    assertThat(visitor.get("/replays").body()).contains("Rehearsal ");
    assertThat(visitor.get("/redrives").body()).contains("No redrive has run yet");
  }

  @Test
  void aReconciliationNamesTheMissingAndLeadsToTheirRepair() throws Exception {
    kafka.lose("lost");
    kafka.send("fine");
    Reply form = visitor.get("/reconcile");
    Reply refused = visitor.submit(form, "consumer", "ledger", "since", "soon", "reason", "audit");
    assertThat(refused.status()).isEqualTo(400);
    assertThat(refused.body()).contains("not a time", "value=\"audit\"");

    Reply account = ended(visitor.submit(refused, "consumer", "ledger", "since", "1h"));
    assertThat(account.body())
        .contains("1 of 2 records is missing.", kafka.topic + "/0@0")
        .doesNotContain("/0@1");

    Reply again = visitor.get(account.find("href=\"(/reconcile[^\"]*)"));
    assertThat(again.body()).contains("name=\"repair\" checked");
    Reply repaired =
        ended(visitor.submit(again, "consumer", "ledger", "repair", "on", "reason", "lost"));
    assertThat(repaired.body()).contains("stored 1 dead letter", "calls may have been made");
    assertThat(visitor.get(repaired.find("href=\"(/causes/[^\"]*)")).body())
        .contains("1 unsafe: imported");
  }

  @Test
  void aReprocessRunsOnlyOnceConfirmedAndACancelledOneSaysWhatItLeaves() throws Exception {
    kafka.send("first", "second");
    Reply plan = plan("key", "account-1");
    assertThat(plan.body()).contains("Reprocess from about 2 records?", "left on an older message");
    assertThat(shop.triage.replays(null, 1)).isEmpty();

    assertThat(ended(visitor.submit(plan, "reason", "the tax")).body()).contains("1 reprocessed");
    assertThat(shop.ledger()).containsExactlyInAnyOrder("first", "second", "second");

    shop.triage.as("setup").pause("ledger", "not yet");
    Reply running = visitor.follow(visitor.submit(plan("rate", "0.001"), "reason", "again"));
    assertThat(visitor.follow(visitor.submit(running, "reason", "a slip")).body())
        .contains("Cancelled.", "The keys that it reached are left on an older message");
  }

  @Test
  void aConsumerThatIsDownIsOfferedNothing() throws Exception {
    kafka.send("bug");
    shop.stopConsumer();

    assertThat(visitor.get("/rehearse").body()).contains("ledger cannot rehearse now");
    assertThat(visitor.get("/reconcile").body()).contains("No consumer can do this now");
    assertThat(visitor.get("/reprocess?consumer=ledger").body())
        .contains("ledger cannot do this now");
  }

  private Reply plan(String field, String value) throws IOException {
    return visitor.follow(
        visitor.submit(
            visitor.get("/reprocess"), "consumer", "ledger", "since", "1h", field, value));
  }

  private Reply ended(Reply redirect) throws IOException {
    assertThat(redirect.status()).as(redirect.body()).isEqualTo(303);
    shop.awaitEnd(shop.triage.replays(null, 1).get(0));
    return visitor.follow(redirect);
  }
}

package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.backstop.cli.console.Visitor.Reply;
import dev.backstop.triage.Filter;
import dev.backstop.triage.ParkedMessage;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The pages for parked messages, consumers and payloads, without a browser. */
class SteeringTest {
  private Shop shop;
  private Visitor visitor;

  @BeforeEach
  void start() throws Exception {
    shop = new Shop();
    visitor = Visitor.of(shop.console());
  }

  @AfterEach
  void stop() {
    shop.close();
  }

  @Test
  void parkedMessagesAreShownAsTextAndOnlyThoseCountedAreGivenUp() throws Exception {
    String markup = "\"><script>alert(1)</script>";
    long head = shop.park(markup, "down " + markup);
    long held = shop.park(markup, "card 4111-1111");
    for (String page :
        List.of(
            "/parked",
            "/parked/causes",
            "/parked/" + head,
            Selection.ALL.with("q", markup).at("/find"))) {
      assertThat(visitor.get(page).body())
          .as(page)
          .contains("&lt;script&gt;")
          .doesNotContain("<script>");
    }
    assertThat(visitor.follow(visitor.get("/dead-letters/" + held)).body())
        .contains("behind an earlier message", "/parked/" + head)
        .doesNotContain("4111-1111");
    assertThat(visitor.get("/parked/" + held + "/payload").body()).contains("4111-1111");

    Reply form = visitor.get("/give-up");
    long later = shop.park("account-2", "down");
    assertThat(visitor.follow(visitor.submit(form, "reason", "closed")).body())
        .contains("Made dead letters of 2 parked messages.");
    assertThat(visitor.submit(form, "reason", "closed").status()).isEqualTo(409);

    assertThat(shop.triage.listParked(Filter.all(), 0, 10).items())
        .extracting(ParkedMessage::id)
        .containsExactly(later);
    assertThat(visitor.follow(visitor.get("/parked/" + head)).body())
        .contains("Dead letter " + head);
  }

  @Test
  void erasingTakesParkedMessagesAndDeadLettersAlikeOrNeither() throws Exception {
    long dead = shop.fail("kim", "bug").id();
    shop.park("kim", "down");
    shop.park("lee", "down");
    Reply form = visitor.get("/erase?key=kim");
    assertThat(form.body()).contains("Erase 1 parked message and 1 dead letter?");
    shop.triage.as("colleague").markFixed(Filter.all().id(dead), "meanwhile");

    Reply refused = visitor.submit(form, "reason", "request 7");
    assertThat(refused.status()).isEqualTo(409);
    assertThat(shop.triage.tallyParked(Filter.all()).total()).isEqualTo(2);

    assertThat(visitor.follow(visitor.submit(refused)).body()).contains("Erased 2 messages.");
    assertThat(shop.triage.tally(Filter.all()).verdicts().total()).isZero();
    assertThat(shop.triage.tallyParked(Filter.all()).total()).isEqualTo(1);
  }

  @Test
  void aResumeDoesNotEndAPauseThatItsFormNeverShowed() throws Exception {
    Reply paused =
        visitor.follow(
            visitor.submit(
                visitor.get("/pause?consumer=ledger"),
                "scope",
                "intake",
                "reason",
                "a bad deploy"));
    assertThat(paused.body()).contains("Intake paused", "a bad deploy");
    Reply form = visitor.get(paused.find("href=\"(/resume[^\"]*)\""));
    shop.triage.as("colleague").pause("ledger", "the database is moving");

    Reply refused = visitor.submit(form, "reason", "fixed");
    assertThat(refused.status()).isEqualTo(409);
    assertThat(refused.body()).contains("The database is moving");
    assertThat(shop.triage.status().get(0).pausedBecause()).isNotNull();

    visitor.follow(visitor.submit(refused));
    assertThat(shop.triage.status().get(0).pausedBecause()).isNull();
    assertThat(visitor.get("/pause?consumer=nobody").status()).isEqualTo(404);
  }

  @Test
  void eachLiveInstanceIsShownWithItsVersionAndWhatSlowsIt() throws Exception {
    shop.execute(
        """
        insert into backstop.instance (id, consumer_id, name, version, slowed_because, seen_at)
        values (gen_random_uuid(), 1, 'pod-2', '4.2.1', '{the breaker of psp is open}', now() + interval '1 hour'),
               (gen_random_uuid(), 1, 'pod-3', null, '{}', now() + interval '1 hour'),
               (gen_random_uuid(), 1, 'pod-gone', '4.2.0', '{}', now() - interval '1 hour')""");

    assertThat(visitor.get("/consumers").body())
        .containsSubsequence("Slowed", "pod-2", "The breaker of psp is open.", "4.2.1")
        .containsSubsequence("pod-3", "It runs Backstop 0.1.0")
        .containsOnlyOnce("It runs Backstop 0.1.0")
        .doesNotContain("pod-gone");
    assertThat(visitor.get("/").body()).contains("Slowed");
  }

  @Test
  void aPayloadThatAFormWouldChangeIsEditedInBase64AndNeverOverAnotherEdit() throws Exception {
    long id = shop.fail("account-1", "bug\r\n").id();
    Reply form = visitor.get("/dead-letters/" + id + "/edit");
    assertThat(form.body()).contains("YnVnDQo=");
    assertThat(visitor.submit(form, "payload", "YnVnDQo=", "reason", "x").body())
        .contains("its payload already");
    assertThat(visitor.submit(form, "payload", "!", "reason", "x").body()).contains("not Base64");
    shop.triage.as("colleague").edit(id, "theirs\r\n".getBytes(UTF_8), "first");

    Reply refused = visitor.submit(form, "payload", "b2sNCg==", "reason", "mine");
    assertThat(refused.status()).isEqualTo(409);
    assertThat(refused.body()).contains("theirs", "b2sNCg==");

    visitor.follow(visitor.submit(refused, "payload", "b2sNCg=="));
    assertThat(shop.triage.payload(id).edited()).asString(UTF_8).isEqualTo("ok\r\n");
  }

  @Test
  void aPatchMakesTheEditsThatItPreviewedOrNone() throws Exception {
    long first = shop.fail("account-1", "{\"who\":\"kim\",\"cur\":\"yen\"}").id();
    long other = shop.fail("account-2", "{\"who\":\"lee\",\"cur\":\"yen\"}").id();
    Reply form = visitor.get("/patch?where=who%3Dkim&where=cur%3Dyen");
    assertThat(visitor.submit(form, "patch", "{cur").body()).contains("not valid JSON", "{cur");
    assertThat(visitor.submit(form, "patch", "{\"cur\":\"yen\"}").body()).contains("changes none");
    assertThat(visitor.get("/dead-letters?where=who").status()).isEqualTo(400);

    String patch = "{\"cur\":\"JPY\"}";
    Reply preview = visitor.submit(form, "patch", patch);
    assertThat(preview.body()).contains("Patch 1 dead letter?", "JPY");
    shop.triage
        .as("colleague")
        .edit(first, "{\"who\":\"kim\",\"cur\":\"yen\",\"n\":1}".getBytes(UTF_8), "first");
    Reply refused = visitor.submit(preview, "patch", patch, "reason", "wrong code");
    assertThat(refused.status()).isEqualTo(409);

    visitor.follow(visitor.submit(refused, "patch", patch));
    assertThat(shop.triage.payload(first).edited())
        .asString(UTF_8)
        .isEqualTo("{\"who\":\"kim\",\"cur\":\"JPY\",\"n\":1}");
    assertThat(shop.triage.payload(other).edited()).isNull();
  }

  @Test
  void aSetAsideMessageIsListedAndDropped() throws Exception {
    shop.execute(
        """
        insert into backstop.outbox
          (consumer_id, destination, inbox_hash, is_copy, message_id, key_digest, headers, set_aside_at, reason)
        values (1, 'kafka:receipts', gen_random_uuid(), false, gen_random_uuid(), 0, '', now(), 'it is too large')""");

    Reply list = visitor.get(visitor.get("/consumers").find("href=\"(/outbox[^\"]*)\""));
    Reply form = visitor.get(list.find("href=\"(/outbox/\\d+)\""));
    assertThat(form.body()).contains("it is too large", "kafka:receipts");

    assertThat(
            visitor
                .follow(visitor.submit(form, "outcome", "drop", "reason", "sent by hand"))
                .body())
        .contains("No published message is set aside");
    assertThat(visitor.submit(form, "outcome", "retry", "reason", "again").status()).isEqualTo(404);
  }

  @Test
  void aReadOnlyConsoleShowsEveryPageWithoutAForm() throws Exception {
    long dead = shop.fail("kim", "bug").id();
    long parked = shop.park("lee", "down");
    Visitor reader = Visitor.of(shop.console(null, true));

    for (String page :
        List.of(
            "/consumers",
            "/pause?consumer=ledger",
            "/parked/" + parked,
            "/retry",
            "/give-up",
            "/erase",
            "/patch",
            "/dead-letters/" + dead + "/edit",
            "/find?q=" + dead,
            "/find")) {
      Reply reply = reader.get(page);
      assertThat(reply.status()).as(page).isEqualTo(200);
      assertThat(reply.body()).as(page).doesNotContain("method=\"post\"");
    }
  }
}

package dev.backstop.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.backstop.Header;
import dev.backstop.cli.console.Visitor.Reply;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Verdict;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The pages say what is true, and keep the reader's place. */
class GuidanceTest {
  private Shop shop;
  private Console console;
  private Visitor visitor;

  @BeforeEach
  void start() throws Exception {
    shop = new Shop();
    console = shop.console();
    visitor = Visitor.of(console);
  }

  @AfterEach
  void stop() {
    shop.close();
  }

  @Test
  void aRedriveListsWhatFailedOrWasSkippedAndWhy() throws Exception {
    long failing = shop.fail("account-1", "bug 1").id();
    DeadLetter overtaken = shop.fail("account-2", "bug 2");
    long gone = shop.fail("account-3", "bug 3").id();
    Operator operator = shop.triage.as("setup");
    operator.markFixed(Filter.all(), "hopefully");
    long id = operator.plan(Filter.all(), RedriveOptions.defaults().canary(0)).id().orElseThrow();
    shop.overtake(overtaken);
    operator.discard(Filter.all().id(gone), "test data");
    operator.confirm(id, "go");
    await().atMost(Shop.PATIENCE).until(() -> shop.triage.redrive(id).state().ended());
    operator.approve(Filter.all(), Risk.OVERTAKEN, "the reason at the time must outlast this");

    assertThat(visitor.get("/redrives/" + id).body())
        .containsSubsequence(
            "/dead-letters/" + failing, "cannot book bug 1",
            "/dead-letters/" + overtaken.id(), "later message of its key",
            "/dead-letters/" + gone, "no longer stored");
    operator.erase(Filter.all().id(failing), "a request");
    assertThat(visitor.get("/redrives/" + id).body())
        .contains("PermanentException")
        .doesNotContain("bug 1");
  }

  @Test
  void aFixCanBeWithdrawnAndACappedDeadLetterIsNotReady() throws Exception {
    DeadLetter letter = shop.fail("account-1", "bug");
    String cause = "/causes/" + letter.cause();
    shop.triage.as("setup").markFixed(Filter.all(), "hopefully");
    shop.execute("update backstop.message set redrives = 100");

    assertThat(visitor.get("/").body()).contains("0 ready to redrive, 1 capped");
    assertThat(visitor.get(cause).body()).contains("/lift-cap").doesNotContain("Plan a redrive");
    assertThat(visitor.get("/dead-letters").body()).contains("Capped");

    Reply form = visitor.get(visitor.get(cause).find("href=\"(/withdraw-fix[^\"]*)\""));
    visitor.follow(visitor.submit(form, "reason", "rolled back"));
    assertThat(shop.triage.show(letter.id()).deadLetter().verdict()).isEqualTo(Verdict.NEEDS_FIX);
  }

  @Test
  void aFilterThatCannotMatchSaysWhy() throws Exception {
    long parked = shop.fail("account-1", "bug").id();
    shop.stopConsumer();
    shop.execute("update backstop.message set state = 'parked'");

    SoftAssertions softly = new SoftAssertions();
    softly.assertThat(visitor.get("/dead-letters?since=1h&until=2h").body()).contains("Swap them");
    for (String page : List.of("/dead-letters", "/causes", "/discard", "/redrive")) {
      softly
          .assertThat(visitor.get(page + "?id=999").body())
          .contains("There is no dead letter 999")
          .doesNotContain("may have been");
      softly.assertThat(visitor.get(page + "?id=" + parked).body()).contains("is parked");
    }
    softly.assertAll();
  }

  @Test
  void aChangeThatFindsNothingToChangeIsNoSuccess() throws Exception {
    shop.fail("account-1", "bug");
    Reply form = visitor.get("/mark-fixed");
    visitor.follow(visitor.submit(form, "reason", "deployed"));

    Reply again =
        visitor.post(
            "/mark-fixed",
            "operator",
            "on-call",
            "reason",
            "deployed",
            "csrf",
            form.find("name=\"csrf\" value=\"(\\w+)\""),
            "counted",
            form.find("name=\"counted\" value=\"([^\"]+)\""));

    assertThat(visitor.follow(again).body())
        .contains("Nothing was changed")
        .doesNotContain("note success");
  }

  @Test
  void signingInLeadsToThePageThatWasAskedForAndNeverElsewhere() throws Exception {
    String token = console.link().split("token=", -1)[1];
    Visitor stranger = Visitor.stranger(console);

    Reply wrong =
        stranger.submit(stranger.get("/causes?consumer=ledger&since=2h"), "token", "wrong");

    assertThat(stranger.submit(wrong, "token", token).headers())
        .containsEntry("location", "/causes?consumer=ledger&since=2h");
    for (String elsewhere :
        List.of(
            "//example.invalid",
            "/\\example.invalid",
            "https://example.invalid",
            "/\t/example.invalid")) {
      assertThat(stranger.post("/", "token", token, "next", elsewhere).headers())
          .containsEntry("location", "/");
    }
  }

  @Test
  void aCauseOpenedFromAFilteredListKeepsTheFilterForItsButtons() throws Exception {
    shop.fail("account-1", "bug");
    shop.fail("account-2", "bug");

    Reply cause =
        visitor.get(visitor.get("/causes?key=account-1").find("href=\"(/causes/[^\"]*)\""));

    assertThat(visitor.get(cause.find("href=\"(/discard[^\"]*)\"")).body())
        .contains("Discard 1 dead letter?");
  }

  @Test
  void everyKeyCanBeTypedBackAndEveryByteSeen() throws Exception {
    String header = "h".repeat(3000) + "END";
    List<byte[]> keys =
        List.of(
            new byte[] {(byte) 0xff, 1},
            new byte[] {0, 9},
            "a ".getBytes(UTF_8),
            "a".getBytes(UTF_8),
            ("k".repeat(3000) + "END").getBytes(UTF_8));
    keys.forEach(key -> shop.send(key, "bug\t!".getBytes(UTF_8), Header.of("trace", header)));
    shop.awaitDeadLetters(keys.size());

    for (DeadLetter letter : shop.triage.list(Filter.all(), 0, 10).items()) {
      Reply page = visitor.get("/dead-letters/" + letter.id() + "/payload");
      String key = page.find("(?s)<dt>Key</dt>.*?<code[^>]*>([^<]*)</code>").strip();
      assertThat(visitor.get("/dead-letters?key=" + URLEncoder.encode(key, UTF_8)).body())
          .as(key)
          .containsOnlyOnce("class=\"row-link")
          .contains("/dead-letters/" + letter.id());
      assertThat(page.body()).contains(header, "bug\\t!", "62 75 67 09 21");
      assertThat(visitor.get(page.find("href=\"([^\"]*)\" download")).body()).isEqualTo("bug\t!");
    }
  }

  @Test
  void eachPageLeadsBackToTheOneBefore() throws Exception {
    IntStream.range(0, 110).forEach(i -> shop.send("account-" + i, "bug"));
    shop.awaitDeadLetters(110);
    List<String> addresses = new ArrayList<>(List.of("/dead-letters?kind=permanent"));
    for (int page = 0; page < 2; page++) {
      addresses.add(visitor.get(addresses.get(page)).find("rel=\"next\" href=\"([^\"]*)\""));
    }

    for (int page = 2; page > 0; page--) {
      assertThat(visitor.get(addresses.get(page)).find("rel=\"prev\" href=\"([^\"]*)\""))
          .isEqualTo(addresses.get(page - 1));
    }
  }
}

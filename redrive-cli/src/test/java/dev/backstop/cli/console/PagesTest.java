package dev.backstop.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.backstop.Header;
import dev.backstop.cli.console.Visitor.Reply;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Details;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Redrive;
import dev.backstop.triage.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the pages show and what their forms do, without a browser. */
class PagesTest {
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
  void emptyPagesAndBadInputSayWhatToDo() throws Exception {
    assertPage("/", 200, "No dead letters");
    assertPage("/causes", 200, "No dead letters");
    assertPage("/dead-letters?verdict=safe", 200, "Nothing matches this filter");
    assertPage("/redrives", 200, "No redrive has run yet");
    assertPage("/redrive", 200, "No dead letter matches");
    assertPage("/audit", 200, "Nothing has been changed yet");
    assertPage("/discard", 200, "There is nothing to change");
    assertPage("/causes/0badcafe", 404, "No dead letter has the cause");
    assertPage("/dead-letters/7", 404, "There is no dead letter 7");
    assertPage("/redrives/7", 404, "Not found");
    assertPage("/no-such-page", 404, "There is no such page");
    assertPage("/dead-letters/seven", 400, "must be a whole number");
    assertPage("/dead-letters?since=teatime", 400, "value=\"teatime\"");
    assertPage("/causes?verdict=fine", 400, "use one of");
    assertPage("/causes?consumer=nobody", 404, "value=\"nobody\"");
    assertPage("/?window=1y", 400, "The window must be one of");
    assertPage("/approve?accept=in-doubt", 400, "cannot be approved");
  }

  @Test
  void textStaysTextOnEveryPageAndThePayloadWaitsToBeAskedFor() throws Exception {
    String markup = "\"><script>alert(1)</script>\u001b\u202e";
    DeadLetter deadLetter = shop.fail(markup, "bug " + markup, Header.of(markup, markup));
    long quiet = shop.fail("account-2", "charge 4111-1111").id();
    Reply marked =
        visitor.submit(visitor.get("/mark-fixed"), "reason", markup, "operator", "<script>");
    assertThat(marked.status()).isEqualTo(303);

    String page = "/dead-letters/" + deadLetter.id();
    String byKey = Selection.ALL.with("key", markup).at("");
    for (String path :
        List.of(
            "/",
            "/causes",
            "/causes/" + deadLetter.cause(),
            "/dead-letters" + byKey,
            "/discard" + byKey,
            "/redrive" + byKey,
            page,
            page + "/payload",
            "/audit")) {
      Reply reply = visitor.get(path);
      assertThat(reply.status()).as(path).isEqualTo(200);
      assertThat(reply.body())
          .as(path)
          .contains("&lt;script&gt;alert(1)")
          .doesNotContain("<script>", "\u001b", "\u202e", " style=", "<style");
      assertThat(reply.headers().get("content-security-policy"))
          .startsWith("default-src 'none'")
          .doesNotContain("unsafe");
    }
    assertThat(visitor.get("/dead-letters/" + quiet).body()).doesNotContain("4111-1111");
    assertThat(visitor.get("/dead-letters/" + quiet + "/payload").body()).contains("4111-1111");
  }

  @Test
  void pagesOfAFilteredListHoldEachMatchOnce() throws Exception {
    IntStream.range(0, 60).forEach(i -> shop.send("account-" + i, "bug"));
    await()
        .atMost(Shop.PATIENCE)
        .until(() -> shop.triage.tally(Filter.all()).verdicts().total() == 60);
    shop.fail("in-doubt", "charge");

    Reply first = visitor.get("/dead-letters?kind=permanent&since=2h");
    Reply second = visitor.get(first.find("rel=\"next\" href=\"([^\"]*)\""));

    assertThat(
            Pattern.compile("href=\"/dead-letters/(\\d+)\"")
                .matcher(first.body() + second.body())
                .results()
                .map(link -> link.group(1)))
        .hasSize(60)
        .doesNotHaveDuplicates();
    assertThat(second.body()).doesNotContain("rel=\"next\"");
  }

  @Test
  void aDiscardSparesWhatFailedAfterItsFormWasShown() throws Exception {
    DeadLetter seen = shop.fail("account-1", "bug");
    Reply form = visitor.get("/discard?cause=" + seen.cause());
    DeadLetter unseen = shop.fail("account-2", "bug");

    assertThat(visitor.submit(form, "reason", " ").status()).isEqualTo(400);
    assertThat(visitor.follow(visitor.submit(form, "reason", "test data")).body())
        .contains("Discarded 1 dead letter.");

    assertThat(shop.triage.list(Filter.all(), 0, 10).items())
        .extracting(DeadLetter::id)
        .containsExactly(unseen.id());
    assertThat(audit()).containsExactly("on-call discard test data");
    assertPage("/dead-letters/" + seen.id(), 404, "test data");
  }

  @Test
  void anUnsafeMessageIsRefusedUntilItsRiskIsApproved() throws Exception {
    long id = shop.failAndOvertake("account-1", "bug").id();
    Reply form = visitor.get("/mark-fixed?id=" + id);
    Reply page = visitor.follow(visitor.submit(form, "reason", "deployed"));

    Reply refused =
        visitor.post(
            "/redrive?id=" + id,
            "operator",
            "on-call",
            "csrf",
            form.find("name=\"csrf\" value=\"(\\w+)\""));
    assertThat(refused.status()).isEqualTo(409);
    assertThat(refused.body()).contains("Refused", "later message of its key");

    visitor.follow(
        visitor.submit(
            visitor.get(page.find("href=\"(/approve[^\"]*)\"")),
            "reason",
            "they commute",
            "operator",
            "second-line"));
    assertThat(shop.triage.show(id).deadLetter().verdict()).isEqualTo(Verdict.SAFE);
    assertThat(audit())
        .containsExactly("second-line approve they commute", "on-call mark-fixed deployed");
  }

  @Test
  void aStepInDoubtIsResolvedOnItsPage() throws Exception {
    long id = shop.fail("account-1", "charge").id();
    Reply page = visitor.get("/dead-letters/" + id);

    // Refused until the call's deadline has passed.
    await()
        .atMost(Shop.PATIENCE)
        .until(
            () ->
                visitor
                    .submit(page, "outcome", "happened", "reason", "it is on the statement")
                    .status(),
            status -> status != 409);

    assertThat(shop.triage.show(id).steps())
        .extracting(Details.Step::inDoubt)
        .containsExactly(false);
    assertThat(audit()).containsExactly("on-call resolve it is on the statement");
  }

  @Test
  void aRedriveWithNoConsumerSaysSoAndCanBeCancelled() throws Exception {
    shop.fail("account-1", "bug");
    shop.fail("account-2", "bug");
    shop.stopConsumer();
    shop.triage.as("setup").markFixed(Filter.all(), "deployed");
    Reply plan = visitor.get("/redrive");
    assertThat(visitor.submit(plan, "rate", "fast").status()).isEqualTo(400);

    Reply confirmation = visitor.follow(visitor.submit(plan, "limit", "1", "rate", "2.5"));
    assertThat(confirmation.body()).contains("Redrive 1 dead letter?", "2.5 a second");
    Reply progress = visitor.follow(visitor.submit(confirmation, "reason", "try one"));
    assertThat(progress.body()).contains("No instance of ledger is running");
    assertPage("/", 200, "Redrives under way");
    assertThat(visitor.follow(visitor.submit(progress, "reason", "wrong day")).body())
        .contains("Cancelled.");

    assertThat(shop.triage.redrives(null, 10))
        .extracting(Redrive::state)
        .containsExactly(Redrive.State.CANCELLED);
    assertThat(audit()).startsWith("on-call cancel wrong day", "on-call redrive try one");
  }

  private void assertPage(String path, int status, String text) throws IOException {
    Reply reply = visitor.get(path);
    assertThat(reply.body()).as(path).contains(text, "aria-label=\"Sections\"");
    assertThat(reply.status()).as(path).isEqualTo(status);
  }

  private List<String> audit() {
    return shop.triage.audit(null, 0, 10).items().stream()
        .map(entry -> entry.operator() + " " + entry.action().label() + " " + entry.reason())
        .toList();
  }
}

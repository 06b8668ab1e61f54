package dev.backstop.cli.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.backstop.cli.console.Visitor.Reply;
import dev.backstop.triage.DeadLetter;
import dev.backstop.triage.Filter;
import dev.backstop.triage.Operator;
import dev.backstop.triage.RedriveOptions;
import dev.backstop.triage.Risk;
import dev.backstop.triage.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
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
